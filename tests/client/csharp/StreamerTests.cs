using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Threading;
using static Orrery.Tests.Program;

namespace Orrery.Tests
{
    internal static class StreamerTests
    {
        public static void TheGroundBelowIsDrawnOnceInEveryFrameOfADiveAndAClimb()
        {
            SceneFrame frame = SceneFrame.At(Shared, Moon, 10, 45);
            var drawer = new Drawer(frame);
            var streamer = new PlanetStreamer(Shared, Moon, drawer, frame);
            Settle(streamer, ViewFrom(frame, 3e6), () => { });
            void Check()
            {
                foreach (double asideM in new[] { 0, 9, -700, 2e4 })
                    Equal(drawer.LevelsDrawnAt(frame.PointToBody(new Vector3d(asideM, 0, asideM / 3))).Count, 1);
            }
            foreach (double altitudeM in new[] { 2, 5e4 })
            {
                // The camera moves on before the ground has caught up.
                for (int step = 0; step < 20; step++)
                {
                    streamer.Update(ViewFrom(frame, altitudeM + 1e6 / Math.Pow(2, step)));
                    Check();
                    Thread.Sleep(1);
                }
                GroundView view = ViewFrom(frame, altitudeM);
                Settle(streamer, view, Check);
                SelectedPatch[] selected = Shared.SelectPatches(Moon, view);
                Expect(selected.Select(patch => patch.Id).ToHashSet().SetEquals(drawer.Drawn.Keys), "just the selection");
                Expect(selected.All(patch => patch.IsLeaf == (drawer.Drawn[patch.Id] == Quarters.All)), "whole leaves");
                PatchId below = PatchId.Holding(frame.OriginM, drawer.LevelsDrawnAt(frame.OriginM)[0]);
                Equal(drawer.Exact.Contains(below), altitudeM < 10);
            }
            streamer.Dispose();
            Equal(drawer.Drawn.Count, 0);
            Throws<ObjectDisposedException>("PlanetStreamer", () => streamer.Update(default));
        }

        public static void ItsPropsAreThoseWithinReachEachOnceAndGoWithTheCamera()
        {
            SceneFrame frame = SceneFrame.At(Shared, Moon, 10, 45);
            var props = new PropDrawer { PropDetail = 0.25 };
            var drawer = new Drawer(frame);
            using var streamer = new PlanetStreamer(Shared, Moon, drawer, frame, propDrawer: props);
            GroundView view = ViewFrom(frame, 2);
            Settle(streamer, view, () => { });
            int few = props.All.Count();
            props.PropDetail = 1;
            Settle(streamer, view, () => { });
            Expect(few > 0 && props.All.Count() > 3 * few, "more props with more detail");
            Equal(props.All.Select(prop => (prop.Patch, prop.Kind, prop.Ordinal)).Distinct().Count(), props.All.Count());
            PatchId below = PatchId.Holding(frame.OriginM, props.All.First(prop => prop.Kind == "rock").Patch.Level);
            Equal(props.All.Count(prop => prop.Kind == "rock" && prop.Patch == below),
                Shared.Props(below.AddressOn(Moon) + "/o:rock", new Prop[Prop.MaxInList]));
            int patches = drawer.Drawn.Count;
            props.PropDetail = 0;
            Settle(streamer, view, () => { });
            Equal((props.All.Count(), drawer.Drawn.Count), (0, patches));
        }

        // The server's Moon has a heightmap, whose tiles only it has.
        public static void AServersUniverseReplacesItsOwnAndTheGroundOutlivesTheServer()
        {
            var start = new ProcessStartInfo(Native("program").TrimEnd(), Native("serve").TrimEnd())
            {
                RedirectStandardOutput = true,
                UseShellExecute = false,
            };
            using Process server = Process.Start(start);
            try
            {
                var address = new ServerAddress(server.StandardOutput.ReadLine().Split(' ').Last());
                using Universe theirs = Universe.FromPublished(Native("theirs")), bare = Universe.FromPublished(Native("theirs"));
                Throws<OrreryException>("tile [0-9a-f]{64} is missing", () => SceneFrame.At(bare, Moon, 10, 45));
                theirs.SetTileSource(address.FetchTile);
                SceneFrame frame = SceneFrame.At(theirs, Moon, 10, 45);
                var drawer = new Drawer(frame);
                using var streamer = new PlanetStreamer(Shared, Moon, drawer, frame, server: address);
                int changes = 0;
                streamer.UniverseChanged += () => changes++;
                void SettleIn(SourceMode mode, double altitudeM)
                {
                    GroundView view = ViewFrom(frame, altitudeM);
                    var waited = Stopwatch.StartNew();
                    do
                    {
                        Expect(waited.Elapsed < TimeSpan.FromMinutes(2), $"{mode}, but {streamer.ModeReason}");
                        Settle(streamer, view, () => { });
                    }
                    while (streamer.Mode != mode);
                    Expect(theirs.SelectPatches(Moon, view).Select(patch => patch.Id).ToHashSet().SetEquals(drawer.Drawn.Keys), "their selection");
                }
                SettleIn(SourceMode.Shared, 1e5);
                Equal((streamer.Universe.Stamp, changes), (theirs.Stamp, 1));
                SettleIn(SourceMode.Shared, 3e4);
                using var leaving = new PlanetStreamer(Shared, Moon, new Drawer(frame), frame, server: address);
                leaving.UniverseChanged += leaving.Dispose;
                leaving.UniverseChanged += () => changes++;
                Expect(SpinWait.SpinUntil(() => { leaving.Update(ViewFrom(frame, 1e5)); return changes == 2; }, TimeSpan.FromMinutes(2)), "a change");
                server.Kill();
                SettleIn(SourceMode.Local, 2e4);
                Equal(drawer.LevelsDrawnAt(frame.OriginM).Count, 1);
            }
            finally
            {
                if (!server.HasExited) server.Kill();
            }
        }

        public static void ABadBodyOrViewReachesTheCaller()
        {
            var drawer = new Drawer(default);
            Throws<ArgumentException>("surface", () => new PlanetStreamer(Shared, "g:milky-way/s:SOL/b:4", drawer));
            using var streamer = new PlanetStreamer(Shared, Moon, drawer);
            Throws<ArgumentException>("is not a URL", () => new ServerAddress("localhost:7420"));
            Throws<ArgumentException>("must", () => Settle(streamer, default, () => { }));
        }

        public static void ASceneHasXEastAndZNorthAndKeepsItsPointsWhenItsOriginMoves()
        {
            SceneFrame frame = SceneFrame.At(Shared, Moon, 10, 45);
            Expect(frame.DirectionToScene(Vector3d.DirectionAt(10, 46)).X > 0.01, "east along X");
            Expect(frame.DirectionToScene(Vector3d.DirectionAt(11, 45)).Z > 0.01, "north along Z");
            Vector3d pointM = frame.PointToBody(new Vector3d(5, 6, 7));
            Near((frame.MovedTo(new Vector3d(4, 4, 4)).PointToScene(pointM) - new Vector3d(1, 2, 3)).Length, 0, 1e-6);
        }

        private static GroundView ViewFrom(SceneFrame frame, double altitudeM)
        {
            GroundView view = GroundView.At(frame.PointToBody(new Vector3d(0, altitudeM, 0)));
            view.MaxErrorPx = 32;
            view.DetailRadiusM = 5;
            return view;
        }

        private static void Settle(PlanetStreamer streamer, GroundView view, Action eachFrame)
        {
            var waited = Stopwatch.StartNew();
            do
            {
                Expect(waited.Elapsed < TimeSpan.FromMinutes(2), "the streamer to settle");
                Thread.Sleep(1);
                streamer.Update(view);
                eachFrame();
            }
            while (!streamer.IsSettled);
        }

        private sealed class PropDrawer : IPropDrawer
        {
            private readonly Dictionary<PatchId, UnpackedProp[]> groups = new Dictionary<PatchId, UnpackedProp[]>();

            public double PropDetail { get; set; }

            public IEnumerable<UnpackedProp> All => groups.Values.SelectMany(props => props);

            public void AddProps(PatchId group, UnpackedProp[] props) => groups.Add(group, props);

            public void RemoveProps(PatchId group) => Expect(groups.Remove(group), "props that were added");
        }

        private sealed class Drawer : IPatchDrawer
        {
            public readonly Dictionary<PatchId, Quarters> Drawn = new Dictionary<PatchId, Quarters>();
            public readonly HashSet<PatchId> Exact = new HashSet<PatchId>();
            private readonly SceneFrame frame;

            public Drawer(SceneFrame frame) => this.frame = frame;

            public void Add(PatchId patch, PatchMesh mesh, bool isExact)
            {
                Drawn.Add(patch, Quarters.None);
                if (isExact) Exact.Add(patch);
                Equal(PatchId.Holding(mesh.CenterM, patch.Level), patch);
                // Unity takes the side toward which this cross product points as a triangle's front.
                Vector3d a = Corner(mesh, 0), b = Corner(mesh, 1), c = Corner(mesh, 2);
                Vector3d outward = frame.DirectionToScene(mesh.CenterM) + a;
                Expect(Vector3d.Dot(Vector3d.Cross(b - a, c - a), outward) > 0, "a front that faces outward");
                Equal(PatchId.Holding(frame.DirectionToBody(outward + (b + c - a * 2) * 0.3), patch.Level), patch);
            }

            public void Show(PatchId patch, Quarters quarters)
            {
                Expect(Drawn.ContainsKey(patch), "a patch that was added");
                Drawn[patch] = quarters;
            }

            public void Remove(PatchId patch) => Expect(Drawn.Remove(patch), "a patch that was added");

            public List<int> LevelsDrawnAt(Vector3d direction) => Enumerable.Range(0, 24).Where(level =>
            {
                PatchId child = PatchId.Holding(direction, level + 1);
                return ((int)Drawn.GetValueOrDefault(child.Parent) >> (child.I % 2 + 2 * (child.J % 2)) & 1) != 0;
            }).ToList();

            private static Vector3d Corner(PatchMesh mesh, int corner)
            {
                Span<float> position = mesh.PositionsM.Slice(3 * mesh.Indices[corner]);
                return new Vector3d(position[0], position[1], position[2]);
            }
        }
    }
}
