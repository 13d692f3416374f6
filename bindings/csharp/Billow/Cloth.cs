using System;
using static Billow.BwNative;

namespace Billow
{
    /// <summary>One simulated piece of a worn outfit. Results are in the character's space.</summary>
    public readonly unsafe struct BwCloth
    {
        public readonly BwWorld World;
        public readonly BwClothHandle Handle;

        public BwCloth(BwWorld world, BwClothHandle handle)
        {
            World = world;
            Handle = handle;
        }

        public string Name => Utf8.Read(Info()->Name);
        public BwClothKind Kind => Info()->Kind;
        public int ParticleCount => (int)Info()->ParticleCount;
        public int MeshCount => (int)Info()->MeshCount;
        public string MeshName(int mesh) => Utf8.Read(Info(mesh)->Name);
        public string MeshMaterial(int mesh) => Utf8.Read(Info(mesh)->Material);
        public int VertexCount(int mesh) => (int)Info(mesh)->VertexCount;

        /// <summary>Ok, or what the last frame had to work around.</summary>
        public BwStatus Status
        {
            get
            {
                Info();
                return bw_cloth_status(World.Pointer, Handle);
            }
        }

        public void Set(BwClothParameter parameter, float value) => World.Check(bw_cloth_set(World.Pointer, Handle, parameter, value));
        public float Get(BwClothParameter parameter) => World.Checked(bw_cloth_get(World.Pointer, Handle, parameter));

        /// <summary>Deforms a render mesh, in its own vertex order. An empty span is skipped.</summary>
        public void ReadVertices(int mesh, Span<BwVec3> positions, Span<BwVec3> normals = default(Span<BwVec3>),
            Span<BwTangent> tangents = default(Span<BwTangent>))
        {
            fixed (BwVec3* firstPosition = &Spans.First(positions), firstNormal = &Spans.First(normals))
            fixed (BwTangent* firstTangent = &Spans.First(tangents))
            {
                var layout = BwVertexLayout.Default();
                layout.Capacity = Spans.Room(positions.Length, normals.Length, tangents.Length);
                layout.Positions.Data = (float*)firstPosition;
                layout.Normals.Data = (float*)firstNormal;
                layout.Tangents.Data = (float*)firstTangent;
                ReadVertices(mesh, layout);
            }
        }

        /// <summary>The same through pointers and strides, for an interleaved or a mapped buffer.</summary>
        public void ReadVertices(int mesh, BwVertexLayout layout) =>
            World.Check(bw_cloth_read_vertices(World.Pointer, Handle, (uint)mesh, &layout));

        public void ReadBounds(out BwVec3 lowest, out BwVec3 highest)
        {
            BwVec3 low, high;
            World.Check(bw_cloth_read_bounds(World.Pointer, Handle, &low, &high));
            lowest = low;
            highest = high;
        }

        public void ReadParticles(Span<BwVec3> positions)
        {
            fixed (BwVec3* first = &Spans.First(positions))
            {
                var output = new BwOutput { Data = (float*)first };
                World.Check(bw_cloth_read_particles(World.Pointer, Handle, output, (uint)positions.Length));
            }
        }

        /// <summary>Each particle as a joint.</summary>
        public void ReadFrames(Span<BwTransform> frames)
        {
            fixed (BwTransform* first = &Spans.First(frames))
            {
                World.Check(bw_cloth_read_frames(World.Pointer, Handle, first, (uint)frames.Length));
            }
        }

        /// <summary>Adds a velocity, which fades to nothing at the radius from a point in the world.</summary>
        public void Push(BwPosition center, float radius, BwVec3 velocity) =>
            World.Check(bw_cloth_push(World.Pointer, Handle, center, radius, velocity));

        public void Grab(int particle, BwPosition target) => World.Check(bw_cloth_grab(World.Pointer, Handle, (uint)particle, target));
        public void LetGo() => World.Check(bw_cloth_let_go(World.Pointer, Handle));

        BwClothInfo* Info()
        {
            BwClothInfo* info = bw_cloth_describe(World.Pointer, Handle);
            World.Check(info != null ? BwStatus.Ok : BwStatus.ErrorStaleHandle);
            return info;
        }

        BwClothMeshInfo* Info(int mesh)
        {
            Info();
            BwClothMeshInfo* info = bw_cloth_describe_mesh(World.Pointer, Handle, (uint)mesh);
            World.Check(info != null ? BwStatus.Ok : BwStatus.ErrorBadIndex);
            return info;
        }
    }
}
