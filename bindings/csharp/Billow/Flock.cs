using System;
using static Billow.BwNative;

namespace Billow
{
    /// <summary>Boids. Each has a lasting handle, and a row, which changes when another is removed.</summary>
    public readonly unsafe struct BwFlock
    {
        public readonly BwWorld World;
        public readonly BwFlockHandle Handle;

        public BwFlock(BwWorld world, BwFlockHandle handle)
        {
            World = world;
            Handle = handle;
        }

        public void Destroy() => World.Check(bw_flock_destroy(World.Pointer, Handle));
        public void Set(BwFlockParameter parameter, float value) => World.Check(bw_flock_set(World.Pointer, Handle, parameter, value));
        public float Get(BwFlockParameter parameter) => World.Checked(bw_flock_get(World.Pointer, Handle, parameter));

        public void Set(uint species, BwSpeciesParameter parameter, float value) =>
            World.Check(bw_flock_set_species(World.Pointer, Handle, species, parameter, value));

        public float Get(uint species, BwSpeciesParameter parameter) =>
            World.Checked(bw_flock_get_species(World.Pointer, Handle, species, parameter));

        public void SetRelation(uint species, uint other, BwRelation relation) =>
            World.Check(bw_flock_set_relation(World.Pointer, Handle, species, other, relation));

        public void SetBounds(BwBoundsKind bounds, BwVec3 lowest, BwVec3 highest) =>
            World.Check(bw_flock_set_bounds(World.Pointer, Handle, bounds, lowest, highest));

        /// <summary>Sets or replaces one of Bw.MaxGuides guides. The points are a path's.</summary>
        public void SetGuide(int index, BwGuideDef guide, ReadOnlySpan<BwVec3> points = default(ReadOnlySpan<BwVec3>))
        {
            fixed (BwVec3* first = &Spans.First(points))
            {
                guide.Points = first;
                guide.PointCount = (uint)points.Length;
                World.Check(bw_flock_set_guide(World.Pointer, Handle, (uint)index, &guide));
            }
        }

        public void RemoveGuide(int index) => World.Check(bw_flock_set_guide(World.Pointer, Handle, (uint)index, null));

        public BwBoidHandle Add(BwBoidState state)
        {
            BwBoidHandle boid;
            World.Check(bw_flock_add_boid(World.Pointer, Handle, &state, &boid));
            return boid;
        }

        public void Remove(BwBoidHandle boid) => World.Check(bw_flock_remove_boid(World.Pointer, Handle, boid));
        public void SetBoid(BwBoidHandle boid, BwBoidState state) => World.Check(bw_flock_set_boid(World.Pointer, Handle, boid, &state));

        public BwBoidState GetBoid(BwBoidHandle boid)
        {
            var state = BwBoidState.Default();
            World.Check(bw_flock_get_boid(World.Pointer, Handle, boid, &state));
            return state;
        }

        public int Count => World.Checked(bw_flock_boid_count(World.Pointer, Handle));

        public int Row(BwBoidHandle boid)
        {
            uint row = bw_flock_row(World.Pointer, Handle, boid);
            World.CheckIf(row == Bw.None);
            return unchecked((int)row);
        }

        public BwBoidHandle Boid(int row)
        {
            var boid = bw_flock_boid(World.Pointer, Handle, (uint)row);
            World.CheckIf(boid.Id == 0);
            return boid;
        }

        /// <summary>Every boid, by row. An empty span is skipped.</summary>
        public void ReadBoids(Span<BwVec3> positions, Span<BwVec3> velocities = default(Span<BwVec3>))
        {
            fixed (BwVec3* firstPosition = &Spans.First(positions), firstVelocity = &Spans.First(velocities))
            {
                World.Check(bw_flock_read_boids(World.Pointer, Handle, new BwOutput { Data = (float*)firstPosition },
                    new BwOutput { Data = (float*)firstVelocity }, Spans.Room(positions.Length, velocities.Length)));
            }
        }

        /// <summary>Writes the boids in view, nearest level first, and returns how many. An empty span is skipped.</summary>
        public int ReadInstances(BwFlockView view, Span<BwVec3> positions, Span<BwQuat> rotations,
            Span<float> phases = default(Span<float>), Span<BwColor> colors = default(Span<BwColor>),
            Span<int> rows = default(Span<int>), Span<BwInstanceRange> levels = default(Span<BwInstanceRange>))
        {
            fixed (BwVec3* firstPosition = &Spans.First(positions))
            fixed (BwQuat* firstRotation = &Spans.First(rotations))
            fixed (float* firstPhase = &Spans.First(phases))
            fixed (BwColor* firstColor = &Spans.First(colors))
            fixed (int* firstRow = &Spans.First(rows))
            {
                var layout = BwInstanceLayout.Default();
                layout.Capacity = Spans.Room(positions.Length, rotations.Length, phases.Length, colors.Length, rows.Length);
                layout.Positions.Data = (float*)firstPosition;
                layout.Rotations.Data = (float*)firstRotation;
                layout.Phases.Data = firstPhase;
                layout.Colors = (byte*)firstColor;
                layout.Rows.Data = (uint*)firstRow;
                return ReadInstances(view, layout, levels);
            }
        }

        /// <summary>The same through pointers and strides. `levels` receives as many ranges as fit.</summary>
        public int ReadInstances(BwFlockView view, BwInstanceLayout layout, Span<BwInstanceRange> levels = default(Span<BwInstanceRange>))
        {
            BwInstanceRange* ranges = stackalloc BwInstanceRange[(int)Bw.MaxDetailLevels];
            World.Check(bw_flock_read_instances(World.Pointer, Handle, &view, &layout, ranges));
            uint count = 0;
            for (int level = 0; level < view.LevelCount; level++)
            {
                count += ranges[level].Count;
                if (level < levels.Length)
                {
                    levels[level] = ranges[level];
                }
            }
            return (int)count;
        }

        /// <summary>Returns how many boids are within the radius, and writes the nearest that fit.</summary>
        public int FindInSphere(BwVec3 center, float radius, Span<BwBoidHit> hits, uint speciesMask = Bw.AllSpecies)
        {
            fixed (BwBoidHit* first = &Spans.First(hits))
            {
                return World.Checked(bw_flock_find_in_sphere(World.Pointer, Handle, center, radius, speciesMask, first, (uint)hits.Length));
            }
        }

        public int FindNearest(BwVec3 center, Span<BwBoidHit> hits, uint speciesMask = Bw.AllSpecies)
        {
            fixed (BwBoidHit* first = &Spans.First(hits))
            {
                return World.Checked(bw_flock_find_nearest(World.Pointer, Handle, center, speciesMask, first, (uint)hits.Length));
            }
        }

        public bool CastRay(BwVec3 start, BwVec3 end, float radius, out BwBoidHit hit, uint speciesMask = Bw.AllSpecies)
        {
            BwBoidHit first;
            World.Check(bw_flock_cast_ray(World.Pointer, Handle, start, end, radius, speciesMask, &first));
            hit = first;
            return first.Boid.Id != 0;
        }

        public BwFlockStats ReadStats()
        {
            var stats = BwFlockStats.Default();
            World.Check(bw_flock_read_stats(World.Pointer, Handle, &stats));
            return stats;
        }
    }
}
