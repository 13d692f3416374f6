using System;
using static Billow.BwNative;

namespace Billow
{
    /// <summary>2D liquid, powder and soft solids, in the world's xy plane.</summary>
    public readonly unsafe struct BwLiquid
    {
        public readonly BwWorld World;
        public readonly BwLiquidHandle Handle;

        public BwLiquid(BwWorld world, BwLiquidHandle handle)
        {
            World = world;
            Handle = handle;
        }

        public void Destroy() => World.Check(bw_liquid_destroy(World.Pointer, Handle));
        public void Set(BwLiquidParameter parameter, float value) => World.Check(bw_liquid_set(World.Pointer, Handle, parameter, value));
        public float Get(BwLiquidParameter parameter) => World.Checked(bw_liquid_get(World.Pointer, Handle, parameter));

        public void Set(BwMaterial material, BwMaterialParameter parameter, float value) =>
            World.Check(bw_liquid_set_material(World.Pointer, Handle, material, parameter, value));

        public float Get(BwMaterial material, BwMaterialParameter parameter) =>
            World.Checked(bw_liquid_get_material(World.Pointer, Handle, material, parameter));

        public void ShiftOrigin(BwVec2 shift) => World.Check(bw_liquid_shift_origin(World.Pointer, Handle, shift));

        public BwPosition ReadOrigin()
        {
            BwPosition origin;
            World.Check(bw_liquid_read_origin(World.Pointer, Handle, &origin));
            return origin;
        }

        /// <summary>Unless it is empty, `handles` receives one for each position.</summary>
        public void AddParticles(BwParticleDef def, ReadOnlySpan<BwVec2> positions,
            Span<BwParticleHandle> handles = default(Span<BwParticleHandle>))
        {
            if (!handles.IsEmpty && handles.Length < positions.Length)
            {
                throw new BwException(BwStatus.ErrorBufferSize, $"there are {positions.Length} positions, and room for {handles.Length} handles");
            }
            fixed (BwVec2* firstPosition = &Spans.First(positions))
            fixed (BwParticleHandle* firstHandle = &Spans.First(handles))
            {
                World.Check(bw_liquid_add_particles(World.Pointer, Handle, &def, firstPosition, (uint)positions.Length, firstHandle));
            }
        }

        public void RemoveParticles(ReadOnlySpan<BwParticleHandle> particles)
        {
            fixed (BwParticleHandle* first = &Spans.First(particles))
            {
                World.Check(bw_liquid_remove_particles(World.Pointer, Handle, first, (uint)particles.Length));
            }
        }

        public BwParticleState GetParticle(BwParticleHandle particle)
        {
            var state = BwParticleState.Default();
            World.Check(bw_liquid_get_particle(World.Pointer, Handle, particle, &state));
            return state;
        }

        public void SetParticle(BwParticleHandle particle, BwParticleState state) =>
            World.Check(bw_liquid_set_particle(World.Pointer, Handle, particle, &state));

        public void ApplyImpulse(ReadOnlySpan<BwParticleHandle> particles, BwVec2 impulse)
        {
            fixed (BwParticleHandle* first = &Spans.First(particles))
            {
                World.Check(bw_liquid_apply_impulse(World.Pointer, Handle, first, (uint)particles.Length, impulse));
            }
        }

        public void ApplyForce(ReadOnlySpan<BwParticleHandle> particles, BwVec2 force)
        {
            fixed (BwParticleHandle* first = &Spans.First(particles))
            {
                World.Check(bw_liquid_apply_force(World.Pointer, Handle, first, (uint)particles.Length, force));
            }
        }

        public void Push(BwVec2 center, float radius, BwVec2 velocity, float outwardSpeed) =>
            World.Check(bw_liquid_push(World.Pointer, Handle, center, radius, velocity, outwardSpeed));

        /// <summary>Fills the def's shape. The points are those of BwShape2.OfPoints, here and below.</summary>
        public BwLiquidGroup CreateGroup(BwLiquidGroupDef def, BwParticleDef particle,
            ReadOnlySpan<BwVec2> points = default(ReadOnlySpan<BwVec2>))
        {
            fixed (BwVec2* first = &Spans.First(points))
            {
                BwError error;
                def.Particle = &particle;
                def.Shape.Use(first, points.Length);
                var group = bw_liquid_group_create(World.Pointer, Handle, &def, &error);
                return group.Id != 0 ? new BwLiquidGroup(this, group) : throw BwException.From(&error);
            }
        }

        public BwLiquidCollider CreateCollider(BwLiquidColliderDef def, ReadOnlySpan<BwVec2> points = default(ReadOnlySpan<BwVec2>))
        {
            fixed (BwVec2* first = &Spans.First(points))
            {
                BwError error;
                def.Shape.Use(first, points.Length);
                var collider = bw_liquid_collider_create(World.Pointer, Handle, &def, &error);
                return collider.Id != 0 ? new BwLiquidCollider(this, collider) : throw BwException.From(&error);
            }
        }

        public BwLiquidDrain CreateDrain(BwShape2 shape, ReadOnlySpan<BwVec2> points = default(ReadOnlySpan<BwVec2>))
        {
            fixed (BwVec2* first = &Spans.First(points))
            {
                BwError error;
                shape.Use(first, points.Length);
                var drain = bw_liquid_drain_create(World.Pointer, Handle, &shape, &error);
                return drain.Id != 0 ? new BwLiquidDrain(this, drain) : throw BwException.From(&error);
            }
        }

        /// <summary>The particle's velocity is the stream's.</summary>
        public BwLiquidEmitter CreateEmitter(BwLiquidEmitterDef def, BwParticleDef particle)
        {
            BwError error;
            def.Particle = &particle;
            var emitter = bw_liquid_emitter_create(World.Pointer, Handle, &def, &error);
            return emitter.Id != 0 ? new BwLiquidEmitter(this, emitter) : throw BwException.From(&error);
        }

        /// <summary>Returns how many there are. An empty span is skipped, and colours are 0xRRGGBBAA.</summary>
        public int ReadParticles(Span<BwVec2> positions, Span<BwVec2> velocities = default(Span<BwVec2>),
            Span<uint> colors = default(Span<uint>), Span<BwParticleHandle> handles = default(Span<BwParticleHandle>))
        {
            fixed (BwVec2* firstPosition = &Spans.First(positions), firstVelocity = &Spans.First(velocities))
            fixed (uint* firstColor = &Spans.First(colors))
            fixed (BwParticleHandle* firstHandle = &Spans.First(handles))
            {
                var layout = BwParticleLayout.Default();
                layout.Capacity = Spans.Room(positions.Length, velocities.Length, colors.Length, handles.Length);
                layout.Positions.Data = (float*)firstPosition;
                layout.Velocities.Data = (float*)firstVelocity;
                layout.Colors = firstColor;
                layout.Handles = firstHandle;
                return ReadParticles(layout);
            }
        }

        public int ReadParticles(BwParticleLayout layout)
        {
            uint count;
            World.Check(bw_liquid_read_particles(World.Pointer, Handle, &layout, &count));
            return (int)count;
        }

        /// <summary>Returns how many vertices the drawing has. With empty spans it only counts.</summary>
        public int ReadVertices(BwLiquidDrawing drawing, Span<BwVec2> positions, Span<BwColor> colors = default(Span<BwColor>))
        {
            fixed (BwVec2* firstPosition = &Spans.First(positions))
            fixed (BwColor* firstColor = &Spans.First(colors))
            {
                var layout = BwLiquidVertexLayout.Default();
                layout.Capacity = Spans.Room(positions.Length, colors.Length);
                layout.Positions.Data = (float*)firstPosition;
                layout.Colors = (byte*)firstColor;
                return ReadVertices(drawing, layout);
            }
        }

        public int ReadVertices(BwLiquidDrawing drawing, BwLiquidVertexLayout layout)
        {
            uint count;
            World.Check(bw_liquid_read_vertices(World.Pointer, Handle, drawing, &layout, &count));
            return (int)count;
        }

        public BwLiquidStats ReadStats()
        {
            var stats = BwLiquidStats.Default();
            World.Check(bw_liquid_read_stats(World.Pointer, Handle, &stats));
            return stats;
        }

        /// <summary>The last frame's events, by index from 0. Returns false past the last.</summary>
        public bool TryReadEvent(int index, out BwLiquidEvent happened)
        {
            BwLiquidEvent* found = bw_liquid_read_event(World.Pointer, Handle, (uint)index);
            World.CheckIf(found == null);
            happened = found != null ? *found : default(BwLiquidEvent);
            return found != null;
        }

        /// <summary>Returns how many particles are inside, and writes as many as fit.</summary>
        public int FindInBox(BwVec2 lowest, BwVec2 highest, Span<BwParticleHandle> found, uint materialMask = Bw.AllMaterials)
        {
            fixed (BwParticleHandle* first = &Spans.First(found))
            {
                return World.Checked(bw_liquid_find_in_box(World.Pointer, Handle, lowest, highest, materialMask, first, (uint)found.Length));
            }
        }

        public int FindInCircle(BwVec2 center, float radius, Span<BwParticleHandle> found, uint materialMask = Bw.AllMaterials)
        {
            fixed (BwParticleHandle* first = &Spans.First(found))
            {
                return World.Checked(bw_liquid_find_in_circle(World.Pointer, Handle, center, radius, materialMask, first, (uint)found.Length));
            }
        }

        public bool CastRay(BwVec2 start, BwVec2 end, out BwLiquidHit hit, uint materialMask = Bw.AllMaterials)
        {
            BwLiquidHit first;
            World.Check(bw_liquid_cast_ray(World.Pointer, Handle, start, end, materialMask, &first));
            hit = first;
            return first.Particle.Id != 0;
        }
    }
}
