using System;
using static Billow.BwNative;

namespace Billow
{
    /// <summary>
    /// Owns characters, liquids, flocks, colliders and wind. Its memory and threads are native, so
    /// dispose of it. A call that fails throws a BwException.
    /// </summary>
    public sealed unsafe class BwWorld : IDisposable
    {
        IntPtr pointer;

        public BwWorld(uint threadCount = 1, bool deterministic = false) : this(Def(threadCount, deterministic))
        {
        }

        public BwWorld(BwWorldDef def)
        {
            BwError error;
            pointer = bw_world_create(&def, &error);
            if (pointer == IntPtr.Zero)
            {
                throw BwException.From(&error);
            }
        }

        public void Dispose()
        {
            bw_world_destroy(pointer);
            pointer = IntPtr.Zero;
        }

        /// <summary>For the functions of BwNative.</summary>
        public IntPtr Pointer => pointer != IntPtr.Zero ? pointer : throw new ObjectDisposedException(nameof(BwWorld));

        public void Set(BwWorldParameter parameter, float value) => Check(bw_world_set(Pointer, parameter, value));
        public float Get(BwWorldParameter parameter) => Checked(bw_world_get(Pointer, parameter));
        public void SetGravity(BwVec3 gravity) => Check(bw_world_set_gravity(Pointer, gravity));
        public void SetWind(BwVec3 velocity) => Check(bw_world_set_wind(Pointer, velocity));

        public void SetViewpoints(ReadOnlySpan<BwPosition> viewpoints)
        {
            fixed (BwPosition* first = &Spans.First(viewpoints))
            {
                Check(bw_world_set_viewpoints(Pointer, first, (uint)viewpoints.Length));
            }
        }

        public void Step(float seconds) => Check(bw_world_step(Pointer, seconds));

        /// <summary>Until EndStep, reads give the previous result, and changes are refused.</summary>
        public void BeginStep(float seconds) => Check(bw_world_step_begin(Pointer, seconds));
        public void EndStep() => Check(bw_world_step_end(Pointer));
        public void ResetClock() => Check(bw_world_reset_clock(Pointer));

        public BwVec3 ReadWind(BwPosition position)
        {
            BwVec3 velocity;
            Check(bw_world_read_wind(Pointer, position, &velocity));
            return velocity;
        }

        public BwWorldStats ReadStats()
        {
            var stats = BwWorldStats.Default();
            Check(bw_world_read_stats(Pointer, &stats));
            return stats;
        }

        public float StageSeconds(BwStage stage) => bw_world_stage_seconds(Pointer, stage);

        public ulong Hash()
        {
            ulong hash;
            Check(bw_world_hash(Pointer, &hash));
            return hash;
        }

        public int SnapshotSize => Checked(checked((uint)bw_world_snapshot_size(Pointer)));

        public void Snapshot(Span<byte> bytes)
        {
            fixed (byte* first = &Spans.First(bytes))
            {
                Check(bw_world_snapshot(Pointer, first, (UIntPtr)bytes.Length));
            }
        }

        public void Restore(ReadOnlySpan<byte> bytes)
        {
            fixed (byte* first = &Spans.First(bytes))
            {
                Check(bw_world_restore(Pointer, first, (UIntPtr)bytes.Length));
            }
        }

        /// <summary>A root's parent is -1. The rest pose has each joint local to its parent.</summary>
        public BwCharacter CreateCharacter(string[] names, ReadOnlySpan<int> parents, ReadOnlySpan<BwTransform> rest)
        {
            if (parents.Length != names.Length || rest.Length != names.Length)
            {
                throw new BwException(BwStatus.ErrorCountMismatch,
                    $"there are {names.Length} names, {parents.Length} parents and {rest.Length} rest transforms");
            }
            byte[][] encoded = Array.ConvertAll(names, Utf8.Write);
            var text = new System.IO.MemoryStream();
            var addresses = new IntPtr[names.Length];
            for (int i = 0; i < names.Length; i++)
            {
                addresses[i] = (IntPtr)text.Length;
                text.Write(encoded[i], 0, encoded[i].Length);
            }
            fixed (byte* letters = text.GetBuffer())
            fixed (IntPtr* firstName = addresses)
            fixed (int* firstParent = &Spans.First(parents))
            fixed (BwTransform* firstRest = &Spans.First(rest))
            {
                for (int i = 0; i < names.Length; i++)
                {
                    addresses[i] = (IntPtr)(letters + (long)addresses[i]);
                }
                var skeleton = BwSkeleton.Default();
                skeleton.JointCount = (uint)names.Length;
                skeleton.Names = (byte**)firstName;
                skeleton.Parents = (uint*)firstParent;
                skeleton.Rest = firstRest;
                return CreateCharacter(&skeleton);
            }
        }

        /// <summary>A character with the skeleton that an outfit was cooked for. It does not wear it yet.</summary>
        public BwCharacter CreateCharacter(BwOutfit outfit) => CreateCharacter(bw_outfit_skeleton(outfit.Pointer));

        BwCharacter CreateCharacter(BwSkeleton* skeleton)
        {
            BwError error;
            var handle = bw_character_create(Pointer, skeleton, &error);
            return handle.Id != 0 ? new BwCharacter(this, handle) : throw BwException.From(&error);
        }

        /// <summary>A hull or a field needs a volume, which may be disposed of afterwards.</summary>
        public BwCollider CreateCollider(BwColliderDef def, BwVolume volume = null)
        {
            BwError error;
            def.Volume = volume?.Pointer ?? def.Volume;
            var handle = bw_collider_create(Pointer, &def, &error);
            return handle.Id != 0 ? new BwCollider(this, handle) : throw BwException.From(&error);
        }

        public BwWind CreateWind(BwWindDef def)
        {
            BwError error;
            var handle = bw_wind_create(Pointer, &def, &error);
            return handle.Id != 0 ? new BwWind(this, handle) : throw BwException.From(&error);
        }

        public BwLiquid CreateLiquid(BwLiquidDef def)
        {
            BwError error;
            var handle = bw_liquid_create(Pointer, &def, &error);
            return handle.Id != 0 ? new BwLiquid(this, handle) : throw BwException.From(&error);
        }

        public BwFlock CreateFlock(BwFlockDef def)
        {
            BwError error;
            var handle = bw_flock_create(Pointer, &def, &error);
            return handle.Id != 0 ? new BwFlock(this, handle) : throw BwException.From(&error);
        }

        /// <summary>Throws unless the status, of a call on this world, is Ok.</summary>
        public void Check(BwStatus status)
        {
            if (status != BwStatus.Ok)
            {
                throw Failure(status);
            }
        }

        // A call with no status fails by giving 0 or null, which may also be its answer.
        internal void CheckIf(bool mayHaveFailed)
        {
            BwError error;
            if (mayHaveFailed && bw_world_take_error(pointer, &error) != BwStatus.Ok)
            {
                throw BwException.From(&error);
            }
        }

        internal float Checked(float value)
        {
            CheckIf(value == 0);
            return value;
        }

        internal int Checked(uint count)
        {
            CheckIf(count == 0);
            return checked((int)count);
        }

        // Another thread may have taken the message, or left its own.
        BwException Failure(BwStatus status)
        {
            BwError error;
            return bw_world_take_error(pointer, &error) == status
                ? BwException.From(&error)
                : new BwException(status, Utf8.Read(bw_status_meaning(status)));
        }

        static BwWorldDef Def(uint threadCount, bool deterministic)
        {
            var def = BwWorldDef.Default();
            def.ThreadCount = threadCount;
            def.Deterministic = deterministic;
            return def;
        }
    }
}
