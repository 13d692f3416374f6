// The things that belong to one liquid.
using static Billow.BwNative;

namespace Billow
{
    /// <summary>Particles that are made, pushed and destroyed together.</summary>
    public readonly unsafe struct BwLiquidGroup
    {
        public readonly BwLiquid Liquid;
        public readonly BwLiquidGroupHandle Handle;

        public BwLiquidGroup(BwLiquid liquid, BwLiquidGroupHandle handle)
        {
            Liquid = liquid;
            Handle = handle;
        }

        BwWorld World => Liquid.World;

        public void Destroy() => World.Check(bw_liquid_group_destroy(World.Pointer, Liquid.Handle, Handle));
        public void ApplyImpulse(BwVec2 impulse) => World.Check(bw_liquid_group_apply_impulse(World.Pointer, Liquid.Handle, Handle, impulse));
        public void ApplyForce(BwVec2 force) => World.Check(bw_liquid_group_apply_force(World.Pointer, Liquid.Handle, Handle, force));

        public BwLiquidGroupState GetState()
        {
            var state = BwLiquidGroupState.Default();
            World.Check(bw_liquid_get_group(World.Pointer, Liquid.Handle, Handle, &state));
            return state;
        }
    }

    public readonly unsafe struct BwLiquidCollider
    {
        public readonly BwLiquid Liquid;
        public readonly BwLiquidColliderHandle Handle;

        public BwLiquidCollider(BwLiquid liquid, BwLiquidColliderHandle handle)
        {
            Liquid = liquid;
            Handle = handle;
        }

        BwWorld World => Liquid.World;

        public void Destroy() => World.Check(bw_liquid_collider_destroy(World.Pointer, Liquid.Handle, Handle));
        public void Place(BwPose2 pose) => World.Check(bw_liquid_collider_place(World.Pointer, Liquid.Handle, Handle, pose));

        /// <summary>Each frame, set the body, step the world, and give the body its impulse.</summary>
        public void SetBody(BwLiquidBody body) => World.Check(bw_liquid_collider_set_body(World.Pointer, Liquid.Handle, Handle, &body));

        public BwLiquidImpulse ReadImpulse()
        {
            BwLiquidImpulse impulse;
            World.Check(bw_liquid_collider_read_impulse(World.Pointer, Liquid.Handle, Handle, &impulse));
            return impulse;
        }
    }

    public readonly struct BwLiquidEmitter
    {
        public readonly BwLiquid Liquid;
        public readonly BwLiquidEmitterHandle Handle;

        public BwLiquidEmitter(BwLiquid liquid, BwLiquidEmitterHandle handle)
        {
            Liquid = liquid;
            Handle = handle;
        }

        BwWorld World => Liquid.World;

        public void Destroy() => World.Check(bw_liquid_emitter_destroy(World.Pointer, Liquid.Handle, Handle));

        /// <summary>A velocity of zero shuts it off.</summary>
        public void Aim(BwVec2 position, BwVec2 velocity) =>
            World.Check(bw_liquid_emitter_aim(World.Pointer, Liquid.Handle, Handle, position, velocity));
    }

    public readonly struct BwLiquidDrain
    {
        public readonly BwLiquid Liquid;
        public readonly BwLiquidDrainHandle Handle;

        public BwLiquidDrain(BwLiquid liquid, BwLiquidDrainHandle handle)
        {
            Liquid = liquid;
            Handle = handle;
        }

        BwWorld World => Liquid.World;

        public void Destroy() => World.Check(bw_liquid_drain_destroy(World.Pointer, Liquid.Handle, Handle));
    }
}
