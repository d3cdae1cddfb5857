#nullable enable
using System;
using System.Runtime.InteropServices;
using static Orrery.Boundary;

namespace Orrery
{
    /// <summary>Generates whatever an address names. Any number of threads may use one at once.</summary>
    public sealed unsafe class Universe : IDisposable
    {
        private const int LongListCapacity = 1 << 22;

        private readonly UniverseHandle handle;
        private volatile bool isDisposed;

        public Universe(string seed = "orrery")
        {
            RequireLibrary();
            byte[] text = Utf8(seed, nameof(seed));
            Check(Native.orrery_universe_create(text, SizeOf(text), out handle));
        }

        internal Universe(UniverseHandle handle) => this.handle = handle;

        /// <summary>The native library's, such as "0.2.0".</summary>
        public static string Version
        {
            get
            {
                RequireLibrary();
                return Marshal.PtrToStringUTF8(Native.orrery_version())!;
            }
        }

        /// <summary>Universes with one stamp give the same bytes.</summary>
        public string Stamp => ReadHex((digits, capacity) => Native.orrery_stamp(Handle, digits, capacity));

        /// <summary>Worlds with one world stamp replay each other's logs exactly.</summary>
        public string WorldStamp => ReadHex((digits, capacity) => Native.orrery_world_stamp(Handle, digits, capacity));

        internal UniverseHandle Handle => isDisposed ? throw new ObjectDisposedException(nameof(Universe)) : handle;

        /// <summary>From the text of a universe document. A seed replaces the document's own.</summary>
        public static Universe FromDocument(string document, string? seed = null)
        {
            RequireLibrary();
            byte[] text = Utf8(document, nameof(document));
            byte[]? seedText = seed is null ? null : Utf8(seed, nameof(seed));
            Check(Native.orrery_universe_from_document(
                text, SizeOf(text), seedText, seedText is null ? 0 : SizeOf(seedText), out UniverseHandle opened));
            return new Universe(opened);
        }

        /// <summary>From a server's /v1/universe/published, which holds its seed, catalog and document.</summary>
        public static Universe FromPublished(string published)
        {
            RequireLibrary();
            byte[] text = Utf8(published, nameof(published));
            Check(Native.orrery_universe_from_published(text, SizeOf(text), out UniverseHandle opened));
            return new Universe(opened);
        }

        /// <summary>
        /// Before any other use: gives a heightmap's tile by its name, as a server does at /v1/rasters/NAME. It is
        /// called on whichever thread needs the tile, and is kept for good.
        /// </summary>
        public void SetTileSource(Func<string, byte[]> source) => TileSources.Set(Handle, source);

        /// <summary>Frees it now, or as the calls in progress end. Its worlds stay valid.</summary>
        public void Dispose()
        {
            isDisposed = true;
            handle.Dispose();
        }

        /// <summary>JSON from which <see cref="FromPublished"/> makes an equal universe. It holds the seed.</summary>
        public string Published() =>
            ReadText((byte* to, nuint room, out nuint size) => Native.orrery_published(Handle, to, room, out size));

        /// <summary>What its document asks for that is physically impossible, and is generated anyway.</summary>
        public string[] DocumentWarnings() =>
            ReadText((byte* to, nuint room, out nuint size) =>
                Native.orrery_document_warnings(Handle, to, room, out size))
            .Split('\n', StringSplitOptions.RemoveEmptyEntries);

        /// <summary>An address's canonical bytes: a patch's, a layer's, or a record's JSON.</summary>
        public byte[] Bytes(string address)
        {
            byte[] text = Address(address);
            if (HasPatchSize(address))
            {
                // Straight into its array, since Mono copies slowly.
                var patch = new byte[Patch.Size];
                fixed (byte* start = patch) Check(Native.orrery_bytes(Handle, text, start, Patch.Size, out _));
                return patch;
            }
            return ReadBytes((byte* to, nuint room, out nuint size) =>
                Native.orrery_bytes(Handle, text, to, room, out size));
        }

        /// <summary>The same into a buffer, which must have room for them. Gives their size.</summary>
        public int Bytes(string address, Span<byte> buffer)
        {
            fixed (byte* to = buffer)
            {
                Check(Native.orrery_bytes(Handle, Address(address), to, (nuint)buffer.Length, out nuint size));
                return (int)size;
            }
        }

        /// <summary>The JSON of the galaxy, a cell, a system, a body, a prop or a list of props.</summary>
        public string Record(string address)
        {
            byte[] content = Bytes(address);
            char kind = address[address.LastIndexOf('/') + 1];
            if (kind == 'r' || kind == 'l' || address.EndsWith("/o:packed", StringComparison.Ordinal))
                throw new ArgumentException($"'{address}' is binary content, which has no record. Use Bytes.", nameof(address));
            return System.Text.Encoding.UTF8.GetString(content);
        }

        /// <summary>A patch's bytes, its water's and its biome's, for little more than the cost of the patch.</summary>
        public void PatchAndLayers(string address, Span<byte> buffer)
        {
            fixed (byte* to = buffer)
                Check(Native.orrery_patch_and_layers(Handle, Address(address), to, (nuint)buffer.Length, out _));
        }

        /// <summary>The props of a list such as PATCH/o:rock, in order of rank. Gives their number.</summary>
        public int Props(string address, Span<Prop> props)
        {
            fixed (Prop* to = props)
            {
                Check(Native.orrery_props(Handle, Address(address), to, (nuint)props.Length, out nuint count));
                return (int)count;
            }
        }

        /// <summary>The ground, sea floor included, in a direction of any length from the body's centre.</summary>
        public GroundSample Sample(string body, Vector3d direction)
        {
            GroundSample sample;
            Check(Native.orrery_sample(Handle, Address(body), &direction, 1, &sample));
            return sample;
        }

        /// <summary>Many at once, which is far faster than one by one.</summary>
        public void Sample(string body, ReadOnlySpan<Vector3d> directions, Span<GroundSample> samples)
        {
            RequireLength(samples.Length, directions.Length, nameof(samples));
            fixed (Vector3d* from = &StartOf(directions))
            fixed (GroundSample* to = samples)
                Check(Native.orrery_sample(Handle, Address(body), from, (nuint)directions.Length, to));
        }

        /// <summary>With the water and the climate too.</summary>
        public void Sample(
            string body, ReadOnlySpan<Vector3d> directions, Span<GroundSample> samples, Span<LayerSample> layers)
        {
            RequireLength(samples.Length, directions.Length, nameof(samples));
            RequireLength(layers.Length, directions.Length, nameof(layers));
            fixed (Vector3d* from = &StartOf(directions))
            fixed (GroundSample* to = samples)
            fixed (LayerSample* toLayers = layers)
                Check(Native.orrery_sample_layers(Handle, Address(body), from, (nuint)directions.Length, to, toLayers));
        }

        /// <summary>The ground's unit normals, measured across a baseline. Half a metre suits a walker.</summary>
        public void Normals(
            string body, ReadOnlySpan<Vector3d> directions, Span<Vector3d> normals, double baselineM = 0.5)
        {
            RequireLength(normals.Length, directions.Length, nameof(normals));
            fixed (Vector3d* from = &StartOf(directions), to = normals)
                Check(Native.orrery_normals(Handle, Address(body), from, (nuint)directions.Length, baselineM, to));
        }

        /// <summary>Where a ray in the body's axes first meets the surface that ships meet, if it does.</summary>
        public RayHit? CastRay(
            string body, Vector3d fromM, Vector3d direction, double maxDistanceM, bool ignoreWater = false)
        {
            uint flags = ignoreWater ? 1u : 0u;
            Check(Native.orrery_cast_ray(Handle, Address(body), fromM, direction, maxDistanceM, flags, out RayHit hit));
            return hit.IsHit ? hit : (RayHit?)null;
        }

        /// <summary>
        /// The ground around a place as side x side heights over a flat grid, with the body's curve in them, for a
        /// physics engine. Rows go south, and columns east.
        /// </summary>
        public TangentPlane HeightField(
            string body, Vector3d direction, double spacingM, int side, Span<float> heightsM)
        {
            fixed (float* to = heightsM)
            {
                nuint room = (nuint)heightsM.Length;
                Check(Native.orrery_height_field(
                    Handle, Address(body), direction, spacingM, side, out TangentPlane plane, to, room));
                return plane;
            }
        }

        /// <summary>Time counts from J2000.</summary>
        public BodyState BodyStateAt(string body, double timeS)
        {
            Check(Native.orrery_body_state_at(Handle, Address(body), timeS, out BodyState state));
            return state;
        }

        /// <summary>Meshes a patch or a smooth layer. Flooding lifts the beds of water to its surface.</summary>
        public void MeshPatch(string address, ReadOnlySpan<byte> patch, PatchMesh mesh, bool flooded = false)
        {
            RequireLength(patch.Length, Patch.Size, nameof(patch));
            fixed (byte* from = &StartOf(patch), to = StorageOf(mesh))
                Check(Native.orrery_mesh_patch(Handle, Address(address), from, Patch.Size, flooded ? 1u : 0u, to));
            mesh.IndexCount = PatchMesh.MaxIndices;
        }

        /// <summary>Floods it with a water layer that is at hand, which saves generating that.</summary>
        public void MeshPatch(string address, ReadOnlySpan<byte> patch, ReadOnlySpan<byte> water, PatchMesh mesh)
        {
            RequireLength(patch.Length, Patch.Size, nameof(patch));
            RequireLength(water.Length, Patch.WaterSize, nameof(water));
            fixed (byte* ground = &StartOf(patch), layer = &StartOf(water), to = StorageOf(mesh))
            {
                Check(Native.orrery_mesh_patch_with_water(
                    Handle, Address(address), ground, Patch.Size, layer, Patch.WaterSize, to));
            }
            mesh.IndexCount = PatchMesh.MaxIndices;
        }

        /// <summary>The water as a sheet, which the ground cuts at the shore. A dry patch gives no indices.</summary>
        public void MeshWater(string address, ReadOnlySpan<byte> patch, ReadOnlySpan<byte> water, PatchMesh mesh)
        {
            RequireLength(patch.Length, Patch.Size, nameof(patch));
            RequireLength(water.Length, Patch.WaterSize, nameof(water));
            fixed (byte* ground = &StartOf(patch), layer = &StartOf(water), to = StorageOf(mesh))
            {
                Check(Native.orrery_mesh_water(
                    Handle, Address(address), ground, Patch.Size, layer, Patch.WaterSize, to, out nuint count));
                mesh.IndexCount = (int)count;
            }
        }

        /// <summary>What a camera needs: the most needed first, and each after its parent.</summary>
        public SelectedPatch[] SelectPatches(string body, in GroundView view)
        {
            var patches = new SelectedPatch[Math.Clamp(view.MaxPatches, 0, GroundView.MostPatches)];
            fixed (SelectedPatch* to = patches)
            {
                Check(Native.orrery_select_patches(
                    Handle, Address(body), view, to, (nuint)patches.Length, out nuint count, out _));
                return patches.AsSpan(0, (int)count).ToArray();
            }
        }

        /// <summary>The JSON of the stream that drains a place, down to its end: {"address","points"}.</summary>
        public string River(string body, Vector3d direction) =>
            ReadText(
                (byte* to, nuint room, out nuint size) =>
                    Native.orrery_river(Handle, Address(body), direction, to, room, out size),
                LongListCapacity);

        /// <summary>One page of JSON, {"matches","next"}, for a query such as {"name":"europa"}.</summary>
        public string Find(string query)
        {
            byte[] text = Utf8(query, nameof(query));
            return ReadText((byte* to, nuint room, out nuint size) =>
                Native.orrery_find(Handle, text, SizeOf(text), to, room, out size));
        }

        /// <summary>The JSON of places on a body, the best first, for a query such as {"flat_m":500}.</summary>
        public string Sites(string body, string query)
        {
            byte[] text = Utf8(query, nameof(query));
            return ReadText((byte* to, nuint room, out nuint size) =>
                Native.orrery_sites(Handle, Address(body), text, SizeOf(text), to, room, out size));
        }

        /// <summary>The JSON of the stars seen, for a query such as {"from":"g:milky-way/s:SOL","to_mag":4}.</summary>
        public string Sky(string query)
        {
            byte[] text = Utf8(query, nameof(query));
            return ReadText(
                (byte* to, nuint room, out nuint size) =>
                    Native.orrery_sky(Handle, text, SizeOf(text), to, room, out size),
                LongListCapacity);
        }

        /// <summary>The four lanes of an address's seed.</summary>
        public uint[] SeedOf(string address)
        {
            var lanes = new uint[4];
            fixed (uint* to = lanes) Check(Native.orrery_seed_of(Handle, Address(address), to));
            return lanes;
        }

        private static Span<byte> StorageOf(PatchMesh mesh) =>
            (mesh ?? throw new ArgumentNullException(nameof(mesh))).Bytes;

        private static bool HasPatchSize(string address) =>
            string.CompareOrdinal(address, address.LastIndexOf('/') + 1, "r:", 0, 2) == 0 ||
            address.EndsWith("/l:smooth", StringComparison.Ordinal);
    }
}
