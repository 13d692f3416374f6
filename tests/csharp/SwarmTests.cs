// Liquids and flocks, and a frame with everything in it.
using System;
using System.Linq;
using Billow;

static partial class Tests
{
    // A block of water, 0.4 m square, in a tank 0.8 m wide.
    static BwLiquid CreateTank(BwWorld world, out BwLiquidCollider walls)
    {
        BwLiquid liquid = world.CreateLiquid(BwLiquidDef.Default());
        var tank = BwLiquidColliderDef.Default();
        tank.Shape = BwShape2.OfPoints(BwShape2Kind.Loop);
        walls = liquid.CreateCollider(tank, new[] { new BwVec2(0, 0), new BwVec2(0.8f, 0), new BwVec2(0.8f, 2), new BwVec2(0, 2) });
        var block = BwLiquidGroupDef.Default();
        block.Shape = BwShape2.Box(new BwVec2(0.4f, 0.21f), new BwVec2(0.2f, 0.2f));
        Expect(liquid.CreateGroup(block, BwParticleDef.Default()).GetState().ParticleCount == 400);
        return liquid;
    }

    // 100 boids in a row along x, a metre apart.
    static BwFlock CreateRow(BwWorld world)
    {
        BwFlock flock = world.CreateFlock(BwFlockDef.Default());
        for (int i = 0; i < 100; i++)
        {
            var boid = BwBoidState.Default();
            boid.Position = new BwVec3(i, 0, 0);
            boid.Velocity = new BwVec3(0, 0, 5);
            Expect(flock.Row(flock.Add(boid)) == i);
        }
        return flock;
    }

    public static void WaterFindsItsLevelAndWeighsOnItsTank(BwWorld world)
    {
        BwLiquidCollider walls;
        BwLiquid liquid = CreateTank(world, out walls);
        liquid.Set(BwLiquidParameter.Damping, 3);
        liquid.Set(BwLiquidParameter.SleepSpeed, 0);
        Run(world, 180);
        var positions = new BwVec2[500];
        Expect(liquid.ReadParticles(positions) == 400);
        Near(positions.Take(400).Average(position => position.Y), 0.1, 0.015);
        Near(walls.ReadImpulse().Linear.Y / Frame, -160 * 9.81, 160);

        BwLiquidHit hit;
        Expect(liquid.CastRay(new BwVec2(0.4f, 1), new BwVec2(0.4f, 0), out hit));
        Near(hit.Position.Y, 0.2, 0.04);
        Expect(liquid.FindInBox(new BwVec2(-1, -1), new BwVec2(2, 2), new BwParticleHandle[3]) == 400);
        Expect(liquid.ReadVertices(BwLiquidDrawing.Quads, Span<BwVec2>.Empty) == 1600);
        var colors = new BwColor[400];
        liquid.ReadVertices(BwLiquidDrawing.Points, positions, colors);
        Expect(colors.All(color => color.B > color.R));
    }

    public static void ADrainReportsTheParticleThatItTakes(BwWorld world)
    {
        BwLiquid liquid = world.CreateLiquid(BwLiquidDef.Default());
        BwLiquidDrain drain = liquid.CreateDrain(BwShape2.Circle(new BwVec2(0, 0), 0.5f));
        var def = BwParticleDef.Default();
        def.User = 0x123456789a;
        var handles = new BwParticleHandle[2];
        liquid.AddParticles(def, new[] { new BwVec2(0, 0), new BwVec2(5, 0) }, handles);
        world.Step(Frame);
        BwLiquidEvent taken;
        Expect(liquid.TryReadEvent(0, out taken) && taken.Kind == BwLiquidEventKind.Drained);
        Expect(taken.ParticleUser == def.User && taken.Particle.Id == handles[0].Id && taken.Drain.Id == drain.Handle.Id);
        Expect(!liquid.TryReadEvent(1, out taken));
        Near(liquid.GetParticle(handles[1]).Velocity.Y, -9.81 * Frame, 0.01);
        Fails(BwStatus.ErrorStaleHandle, "", () => liquid.GetParticle(handles[0]));
    }

    public static void BoidsAreFoundAndFlyToTheirGoal(BwWorld world)
    {
        BwFlock flock = CreateRow(world);
        var hits = new BwBoidHit[2];
        Expect(flock.FindInSphere(new BwVec3(10.1f, 0, 0), 2, hits) == 4 && hits[0].Row == 10 && hits[1].Row == 11);
        BwBoidHit hit;
        Expect(flock.CastRay(new BwVec3(7, 5, 0), new BwVec3(7, -5, 0), 0, out hit) && hit.Boid.Id == flock.Boid(7).Id);
        flock.Remove(hit.Boid);
        Fails(BwStatus.ErrorStaleHandle, "", () => flock.Row(hit.Boid));
        Expect(flock.Count == 99 && flock.GetBoid(flock.Boid(7)).Position.X == 99);

        var goal = BwGuideDef.Default();
        goal.Position = new BwVec3(50, 0, -1000);
        goal.Strength = 20;
        flock.SetGuide(0, goal);
        Run(world, 300);
        var positions = new BwVec3[99];
        var velocities = new BwVec3[99];
        flock.ReadBoids(positions, velocities);
        Expect(velocities.Average(velocity => velocity.Z) < -1);
        var drawn = new BwVec3[99];
        var rows = new int[99];
        Expect(flock.ReadInstances(BwFlockView.Default(), drawn, new BwQuat[99], rows: rows) == 99);
        Expect(drawn.Select((position, i) => Math.Abs(position.X - positions[rows[i]].X)).Max() < 0.5f);
    }

    public static void AFrameMakesNoGarbage(BwWorld world)
    {
        BwTransform[] rest;
        BwLiquidCollider walls;
        BwCharacter hero = CreateRunner(world, out rest);
        BwLiquid liquid = CreateTank(world, out walls);
        BwFlock flock = CreateRow(world);
        BwWind wind = world.CreateWind(BwWindDef.Default());
        BwCloth cape = hero.FindCloth("Cape");
        var pose = new BwTransform[rest.Length];
        var points = new BwVec3[Math.Max(cape.VertexCount(0), 100)];
        var corners = new BwVec2[1600];
        var rotations = new BwQuat[100];
        var hits = new BwBoidHit[4];
        long before = 0;
        for (int frame = 0; frame < 30; frame++)
        {
            // The first frame compiles the methods.
            before = frame == 1 ? GC.GetAllocatedBytesForCurrentThread() : before;
            hero.SetPose(BwPlacement.At(0, 0, 0.01 * frame), rest);
            hero.SetReference(BwPlacement.Identity);
            cape.Set(BwClothParameter.Wind, hero.Get(BwCharacterParameter.Culled) + 1);
            wind.Place(BwPlacement.Identity);
            walls.SetBody(BwLiquidBody.Default());
            flock.Remove(flock.Boid(0));
            flock.Add(BwBoidState.Default());
            world.BeginStep(Frame);
            world.EndStep();
            hero.ReadPose(pose);
            cape.ReadVertices(0, points);
            walls.ReadImpulse();
            BwLiquidEvent happened;
            liquid.TryReadEvent(0, out happened);
            liquid.ReadVertices(BwLiquidDrawing.Quads, corners);
            flock.ReadInstances(BwFlockView.Default(), points, rotations);
            flock.FindNearest(points[0], hits);
            Expect(world.ReadStats().CharacterCount == 1);
        }
        Near(GC.GetAllocatedBytesForCurrentThread() - before, 0, 0);
        GC.KeepAlive(new object());
        Expect(GC.GetAllocatedBytesForCurrentThread() > before);
    }
}
