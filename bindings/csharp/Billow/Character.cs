using System;
using static Billow.BwNative;

namespace Billow
{
    /// <summary>One skeleton in a world. Different characters may be posed and read on different threads.</summary>
    public readonly unsafe struct BwCharacter
    {
        public readonly BwWorld World;
        public readonly BwCharacterHandle Handle;

        public BwCharacter(BwWorld world, BwCharacterHandle handle)
        {
            World = world;
            Handle = handle;
        }

        public void Destroy() => World.Check(bw_character_destroy(World.Pointer, Handle));

        public void Wear(BwOutfit outfit)
        {
            BwError error;
            if (bw_character_wear(World.Pointer, Handle, outfit.Pointer, &error) != BwStatus.Ok)
            {
                throw BwException.From(&error);
            }
        }

        public void TakeOff(BwOutfit outfit) => World.Check(bw_character_take_off(World.Pointer, Handle, outfit.Pointer));

        public int ClothCount => World.Checked(bw_character_cloth_count(World.Pointer, Handle));
        public BwCloth Cloth(int index) => Found(bw_character_cloth(World.Pointer, Handle, (uint)index));

        /// <summary>It encodes the name, which makes garbage, so keep the result.</summary>
        public BwCloth FindCloth(string name)
        {
            fixed (byte* letters = Utf8.Write(name))
            {
                return Found(bw_character_find_cloth(World.Pointer, Handle, letters));
            }
        }

        public void Set(BwCharacterParameter parameter, float value) =>
            World.Check(bw_character_set(World.Pointer, Handle, parameter, value));

        public float Get(BwCharacterParameter parameter) => World.Checked(bw_character_get(World.Pointer, Handle, parameter));

        /// <summary>The animation at the end of the coming frame. An empty pose keeps the last one.</summary>
        public void SetPose(BwPlacement root, ReadOnlySpan<BwTransform> pose = default(ReadOnlySpan<BwTransform>))
        {
            fixed (BwTransform* first = &Spans.First(pose))
            {
                World.Check(bw_character_set_pose(World.Pointer, Handle, &root, first, (uint)pose.Length));
            }
        }

        /// <summary>The pose with chains and springs in it. Never feed it back as input.</summary>
        public void ReadPose(Span<BwTransform> pose)
        {
            fixed (BwTransform* first = &Spans.First(pose))
            {
                World.Check(bw_character_read_pose(World.Pointer, Handle, first, (uint)pose.Length));
            }
        }

        /// <summary>Where the lift or train that it rides is. Null steps off.</summary>
        public void SetReference(BwPlacement? reference)
        {
            BwPlacement placement = reference.GetValueOrDefault();
            World.Check(bw_character_set_reference(World.Pointer, Handle, reference.HasValue ? &placement : null));
        }

        public void Reset() => World.Check(bw_character_reset(World.Pointer, Handle));
        public void Teleport(BwTeleport mode) => World.Check(bw_character_teleport(World.Pointer, Handle, mode));

        BwCloth Found(BwClothHandle cloth)
        {
            World.CheckIf(cloth.Id == 0);
            return new BwCloth(World, cloth);
        }
    }
}
