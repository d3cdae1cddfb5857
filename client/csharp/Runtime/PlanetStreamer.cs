#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using System.Threading;
using System.Threading.Tasks;

namespace Orrery
{
    /// <summary>An engine's side of a <see cref="PlanetStreamer"/>, which calls it only within its own calls.</summary>
    public interface IPatchDrawer
    {
        /// <summary>
        /// Copies a mesh, which is reused after this returns, and keeps it hidden. One that is not exact is smoothed
        /// for drawing from afar, and is not for collision.
        /// </summary>
        void Add(PatchId patch, PatchMesh mesh, bool isExact);

        /// <summary>From now on, draws just these quarters of a patch.</summary>
        void Show(PatchId patch, Quarters quarters);

        void Remove(PatchId patch);
    }

    /// <summary>Takes the props around a <see cref="PlanetStreamer"/>'s camera, in the body's axes.</summary>
    public interface IPropDrawer
    {
        /// <summary>From 0 for none to 4, and usually 1. Doubling it brings props from twice as far.</summary>
        double PropDetail { get; }

        /// <summary>Draw each while it is nearer than its reach times the detail. No prop is in two groups.</summary>
        void AddProps(PatchId group, UnpackedProp[] props);

        void RemoveProps(PatchId group);
    }

    /// <summary>
    /// Keeps a body's flooded ground around a camera, with no hole and no overlap. Patches are selected, generated and
    /// meshed on the thread pool, and a server may share the generating. One thread at a time may use it.
    /// </summary>
    public sealed class PlanetStreamer : IDisposable
    {
        // Exact samples further apart than this make mountains look like gravel, so coarser patches are smooth.
        private const double WidestExactSpacingM = 16;
        private const int TileWaitMs = 100;

        private readonly Source source;
        private readonly ServerLink? link;
        private readonly byte[] body;
        private readonly IPatchDrawer drawer;
        private readonly IPropDrawer? propDrawer;
        private readonly SceneFrame? frame;
        private readonly Task<bool>?[] workers;
        private readonly Job[] jobs;

        // Patches that the drawer has, each with its siblings. Those that wait for one are not yet in `shown`.
        private readonly Dictionary<PatchId, Quarters> added = new Dictionary<PatchId, Quarters>();
        private readonly Dictionary<PatchId, Quarters> shown = new Dictionary<PatchId, Quarters>();
        private readonly HashSet<PatchId> propGroups = new HashSet<PatchId>();

        private ViewContent content;
        private PatchId[] shownIds = Array.Empty<PatchId>();
        private Quarters[] shownQuarters = Array.Empty<Quarters>();
        private GroundView lastView;
        private bool hasAllPatches, isLatest, isDisposed;

        /// <param name="universe">It is used until a server turns out to have another.</param>
        /// <param name="body">The address of a solid body.</param>
        /// <param name="drawer">What takes the meshes.</param>
        /// <param name="frame">If given, meshes come turned to its axes.</param>
        /// <param name="patchesPerUpdate">The most that are meshed at once and that one update adds, up to 256.</param>
        /// <param name="server">If given, it shares the work while it can be reached, and its reloads are followed.</param>
        /// <param name="propDrawer">If given, props are streamed too.</param>
        public PlanetStreamer(
            Universe universe, string body, IPatchDrawer drawer, SceneFrame? frame = null, int patchesPerUpdate = 8,
            ServerAddress? server = null, IPropDrawer? propDrawer = null)
        {
            if (patchesPerUpdate < 1 || patchesPerUpdate > 256)
                throw new ArgumentOutOfRangeException(nameof(patchesPerUpdate), "It must be from 1 to 256.");
            if (universe is null) throw new ArgumentNullException(nameof(universe));
            this.drawer = drawer ?? throw new ArgumentNullException(nameof(drawer));
            this.body = Boundary.Address(body);
            (this.frame, this.propDrawer) = (frame, propDrawer);
            double faceSpacingM = 2 * universe.Sample(body, new Vector3d(1, 0, 0)).RadiusM / (Patch.Side - 1);
            content.SmoothBelowLevel = Math.Max((int)Math.Ceiling(Math.Log(faceSpacingM / WidestExactSpacingM, 2)), 0);
            workers = new Task<bool>?[Math.Clamp(Environment.ProcessorCount - 1, 1, patchesPerUpdate)];
            jobs = Enumerable.Range(0, patchesPerUpdate).Select(_ => new Job()).ToArray();
            source = new Source(universe, server);
            link = server is null ? null : new ServerLink(source, server);
            source.NextEvent(); // The first names the universe that it was given.
            Universe = source.OpenUniverse();
        }

        /// <summary>The server has another universe, and the ground that differs is being replaced.</summary>
        public event Action? UniverseChanged;

        /// <summary>That of the ground being made. The streamer disposes of it once it has another.</summary>
        public Universe Universe { get; private set; }

        public SourceMode Mode { get; private set; } = SourceMode.Local;

        /// <summary>Why it is in that mode, such as what the server said.</summary>
        public string ModeReason { get; private set; } = "";

        /// <summary>Whether all that the last finished selection asked for is shown.</summary>
        public bool IsComplete => hasAllPatches && Array.TrueForAll(jobs, job => job.Work is null);

        /// <summary>Whether it is complete for the view of the last update, and so at rest.</summary>
        public bool IsSettled => IsComplete && isLatest;

        /// <summary>Call it once a frame. It never waits, and throws what the work on other threads threw.</summary>
        public void Update(in GroundView view)
        {
            if (isDisposed) throw new ObjectDisposedException(nameof(PlanetStreamer));
            double propDetail = propDrawer?.PropDetail ?? 0;
            isLatest &= AreSame(lastView, view) && propDetail == content.PropDetail;
            content.PropDetail = propDetail;
            source.SetView(body, view, content);
            lastView = view;
            link?.Update();
            bool changed = TakeMeshes();
            changed |= TakeEvents();
            if (isDisposed) return; // By a handler of UniverseChanged.
            if (changed) ShowWhatIsReady();
            StartWorkers();
        }

        /// <summary>Replaces the server's token with a later one.</summary>
        public void SetToken(string token)
        {
            if (isDisposed) throw new ObjectDisposedException(nameof(PlanetStreamer));
            source.SetToken(token);
            if (link != null) link.Token = token;
        }

        /// <summary>Waits for the work in progress, and removes everything from the drawers.</summary>
        public void Dispose()
        {
            if (isDisposed) return;
            Volatile.Write(ref isDisposed, true);
            // The continuation ends well even where the work failed, which no longer matters.
            Task.WhenAll(jobs.Select(job => job.Work).Concat<Task?>(workers).OfType<Task>())
                .ContinueWith(all => all.Exception, TaskScheduler.Default).Wait();
            link?.Dispose();
            source.Dispose();
            Universe.Dispose();
            foreach (PatchId patch in added.Keys) drawer.Remove(patch);
            foreach (PatchId group in propGroups) propDrawer!.RemoveProps(group);
        }

        private static bool AreSame(GroundView a, GroundView b) =>
            MemoryMarshal.AsBytes(MemoryMarshal.CreateSpan(ref a, 1))
                .SequenceEqual(MemoryMarshal.AsBytes(MemoryMarshal.CreateSpan(ref b, 1)));

        // One worker looks for work in every frame, and the others join it while there is some.
        private void StartWorkers()
        {
            bool isBusy = true;
            for (int n = 0; n < workers.Length && isBusy; n++)
            {
                Task<bool>? last = workers[n];
                if (last?.IsCompleted == false) continue;
                workers[n] = Task.Run(WorkUntilIdle);
                isBusy = last?.GetAwaiter().GetResult() ?? true;
            }
        }

        private bool WorkUntilIdle()
        {
            bool hasWorked = false;
            while (!Volatile.Read(ref isDisposed) && source.Work()) hasWorked = true;
            return hasWorked;
        }

        // An outdated patch stays until its replacement has been meshed.
        private bool TakeEvents()
        {
            bool changed = false;
            while (!isDisposed && Array.Find(jobs, job => job.Work is null) is Job free)
            {
                SourceEvent next = source.NextEvent();
                if (next.Type == EventType.None) break;
                if (next.Type == EventType.Failed) throw Boundary.ExceptionFor(next.Status, Marshal.PtrToStringUTF8(next.Text)!);
                if (next.Type == EventType.Mode) (Mode, ModeReason) = (next.Mode, Marshal.PtrToStringUTF8(next.Text)!);
                if (next.Type == EventType.Universe) TakeUniverse();
                if (next.Type == EventType.Patch) StartMeshing(free, next);
                if (next.Type == EventType.Props) AddProps(next);
                if (next.Type == EventType.Drop && next.IsOfProps) DropProps(next.Patch);
                if (next.Type == EventType.Drop && !next.IsOfProps) Drop(next.Patch);
                if (next.Type == EventType.ViewDone) (hasAllPatches, isLatest) = (true, next.IsLatest != 0);
                changed |= next.Type == EventType.Drop || next.Type == EventType.ViewDone;
            }
            return changed;
        }

        private void TakeUniverse()
        {
            Universe next = source.OpenUniverse(), old = Universe;
            Task.WhenAll(jobs.Select(job => job.Work).OfType<Task>()).ContinueWith(_ => old.Dispose(), TaskScheduler.Default);
            (Universe, hasAllPatches) = (next, false);
            UniverseChanged?.Invoke();
        }

        private unsafe void AddProps(in SourceEvent arrival)
        {
            DropProps(arrival.Patch);
            UnpackedProp[] props = UnpackedProp.From(new ReadOnlySpan<byte>((void*)arrival.Bytes, (int)arrival.Size));
            if (props.Length == 0) return;
            propGroups.Add(arrival.Patch);
            propDrawer!.AddProps(arrival.Patch, props);
        }

        private void DropProps(PatchId group)
        {
            if (propGroups.Remove(group)) propDrawer!.RemoveProps(group);
        }

        private void StartMeshing(Job job, in SourceEvent arrival)
        {
            Abandon(arrival.Patch);
            hasAllPatches = false;
            (job.Id, job.Siblings, job.IsWanted) = (arrival.Patch, (Quarters)arrival.Siblings, true);
            Marshal.Copy(arrival.Bytes, job.Bytes, 0, Patch.Size);
            job.Address = Marshal.PtrToStringUTF8(arrival.Address)!;
            Universe universe = Universe;
            job.Work = Task.Run(() => Mesh(universe, job));
        }

        // Gives the heightmaps' tiles that it lacked, if a server may have them.
        private byte[]? Mesh(Universe universe, Job job)
        {
            try
            {
                universe.MeshPatch(job.Address, job.Bytes, job.Mesh, flooded: true);
            }
            catch (OrreryException error) when (error.Status == Status.MissingTile && link != null)
            {
                return Source.MissingTiles();
            }
            frame?.TurnToScene(job.Mesh);
            return null;
        }

        private void MeshAgainLater(Job job, byte[] missingTiles)
        {
            source.FetchTiles(missingTiles);
            Universe universe = Universe;
            job.Work = Task.Delay(TileWaitMs).ContinueWith(_ => Mesh(universe, job), TaskScheduler.Default);
        }

        private void Abandon(PatchId patch)
        {
            foreach (Job job in jobs) job.IsWanted &= job.Id != patch;
        }

        // A selection holds the ancestors of all its patches, so what is removed always has one to stand in.
        private void Drop(PatchId patch)
        {
            Abandon(patch);
            shown.Remove(patch);
            if (added.Remove(patch)) drawer.Remove(patch);
        }

        private bool TakeMeshes()
        {
            bool took = false;
            foreach (Job job in jobs)
            {
                if (job.Work is null || !job.Work.IsCompleted) continue;
                Task<byte[]?> finished = job.Work;
                job.Work = null;
                took = true;
                byte[]? missingTiles = finished.GetAwaiter().GetResult();
                if (job.IsWanted && missingTiles != null) MeshAgainLater(job, missingTiles);
                if (!job.IsWanted || missingTiles != null) continue;
                if (added.ContainsKey(job.Id)) drawer.Remove(job.Id);
                if (shown.ContainsKey(job.Id)) shown[job.Id] = Quarters.None;
                added[job.Id] = job.Siblings;
                drawer.Add(job.Id, job.Mesh, job.Id.Level >= content.SmoothBelowLevel);
            }
            return took;
        }

        // A parent has no skirt between its quarters, so siblings appear together, or a crack would open there.
        private bool HasItsSiblings(PatchId patch)
        {
            for (int n = 0; n < 4; n++)
            {
                var sibling = new PatchId(patch.Face, patch.Level, (patch.I & ~1) + n % 2, (patch.J & ~1) + n / 2);
                if (((int)added[patch] >> n & 1) != 0 && !added.ContainsKey(sibling)) return false;
            }
            return true;
        }

        private void ShowWhatIsReady()
        {
            bool isComplete = IsComplete;
            foreach (PatchId patch in added.Keys)
            {
                if (!shown.ContainsKey(patch) && (isComplete || HasItsSiblings(patch))) shown.Add(patch, Quarters.None);
            }
            int count = shown.Count;
            if (shownIds.Length < count) (shownIds, shownQuarters) = (new PatchId[2 * count], new Quarters[2 * count]);
            shown.Keys.CopyTo(shownIds, 0);
            PatchId.QuartersToDraw(shownIds.AsSpan(0, count), shownQuarters.AsSpan(0, count));
            for (int n = 0; n < count; n++)
            {
                if (shown[shownIds[n]] == shownQuarters[n]) continue;
                shown[shownIds[n]] = shownQuarters[n];
                drawer.Show(shownIds[n], shownQuarters[n]);
            }
        }

        // Its buffers serve one patch after another, so that streaming leaves little for the collector.
        private sealed class Job
        {
            public readonly byte[] Bytes = new byte[Patch.Size];
            public readonly PatchMesh Mesh = new PatchMesh();
            public PatchId Id;
            public Quarters Siblings;
            public bool IsWanted;
            public string Address = "";
            public Task<byte[]?>? Work;
        }
    }
}
