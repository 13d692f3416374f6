// Colliders and wind, which cloth and flocks both feel.
using System;
using static Billow.BwNative;

namespace Billow
{
    public readonly unsafe struct BwCollider
    {
        public readonly BwWorld World;
        public readonly BwColliderHandle Handle;

        public BwCollider(BwWorld world, BwColliderHandle handle)
        {
            World = world;
            Handle = handle;
        }

        public void Destroy() => World.Check(bw_collider_destroy(World.Pointer, Handle));

        /// <summary>Where a collider in the world is at the end of the coming frame. It sweeps there.</summary>
        public void Place(BwPlacement placement) => World.Check(bw_collider_place(World.Pointer, Handle, &placement));
    }

    public readonly unsafe struct BwWind
    {
        public readonly BwWorld World;
        public readonly BwWindHandle Handle;

        public BwWind(BwWorld world, BwWindHandle handle)
        {
            World = world;
            Handle = handle;
        }

        public void Destroy() => World.Check(bw_wind_destroy(World.Pointer, Handle));
        public void Place(BwPlacement placement) => World.Check(bw_wind_place(World.Pointer, Handle, &placement));
        public void Set(BwWindParameter parameter, float value) => World.Check(bw_wind_set(World.Pointer, Handle, parameter, value));
        public float Get(BwWindParameter parameter) => World.Checked(bw_wind_get(World.Pointer, Handle, parameter));
    }

    /// <summary>A convex hull or a distance field, which any colliders may share.</summary>
    public sealed unsafe class BwVolume : IDisposable
    {
        IntPtr pointer;

        /// <summary>A field also needs triangles, of three vertices each.</summary>
        public BwVolume(BwVolumeDef def, ReadOnlySpan<BwVec3> positions, ReadOnlySpan<int> triangles = default(ReadOnlySpan<int>))
        {
            if (triangles.Length % 3 != 0)
            {
                throw new BwException(BwStatus.ErrorCountMismatch, $"{triangles.Length} corners are not whole triangles");
            }
            fixed (BwVec3* firstPosition = &Spans.First(positions))
            fixed (int* firstCorner = &Spans.First(triangles))
            {
                BwError error;
                def.VertexCount = (uint)positions.Length;
                def.Positions = new BwInput { Data = (float*)firstPosition };
                def.TriangleCount = (uint)triangles.Length / 3;
                def.Triangles = (uint*)firstCorner;
                pointer = bw_volume_create(&def, null, &error);
                if (pointer == IntPtr.Zero)
                {
                    throw BwException.From(&error);
                }
            }
        }

        public void Dispose()
        {
            bw_volume_release(pointer);
            pointer = IntPtr.Zero;
        }

        public IntPtr Pointer => pointer != IntPtr.Zero ? pointer : throw new ObjectDisposedException(nameof(BwVolume));

        /// <summary>Negative inside.</summary>
        public float Distance(BwVec3 point) => bw_volume_distance(Pointer, point, null);
    }
}
