using System;
using static Billow.BwNative;

namespace Billow
{
    /// <summary>
    /// What "billow cook" writes. Any characters in any worlds may share one. Its wearers keep it
    /// alive, so it may be disposed of once it is worn.
    /// </summary>
    public sealed unsafe class BwOutfit : IDisposable
    {
        IntPtr pointer;

        /// <summary>Takes over one reference, such as that from BwNative.bw_outfit_cook.</summary>
        public BwOutfit(IntPtr outfit) => pointer = outfit;

        /// <summary>From the contents of a .billow file, which are copied.</summary>
        public static BwOutfit Load(ReadOnlySpan<byte> bytes)
        {
            BwError error;
            fixed (byte* first = &Spans.First(bytes))
            {
                IntPtr outfit = bw_outfit_load(first, (UIntPtr)bytes.Length, null, &error);
                return outfit != IntPtr.Zero ? new BwOutfit(outfit) : throw BwException.From(&error);
            }
        }

        public void Dispose()
        {
            bw_outfit_release(pointer);
            pointer = IntPtr.Zero;
        }

        public IntPtr Pointer => pointer != IntPtr.Zero ? pointer : throw new ObjectDisposedException(nameof(BwOutfit));

        /// <summary>Metres in one unit of the model.</summary>
        public float Unit => bw_outfit_unit(Pointer);
        public BwVec3 Up => bw_outfit_up(Pointer);

        // These three are copies of the skeleton that it was cooked for.
        public string[] ReadJointNames()
        {
            var names = new string[Skeleton->JointCount];
            for (int i = 0; i < names.Length; i++)
            {
                names[i] = Utf8.Read(Skeleton->Names[i]);
            }
            return names;
        }

        public int[] ReadParents() => new ReadOnlySpan<int>(Skeleton->Parents, (int)Skeleton->JointCount).ToArray();

        public BwTransform[] ReadRestPose() =>
            new ReadOnlySpan<BwTransform>(Skeleton->Rest, (int)Skeleton->JointCount).ToArray();

        BwSkeleton* Skeleton => bw_outfit_skeleton(Pointer);
    }
}
