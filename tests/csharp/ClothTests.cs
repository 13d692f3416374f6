using System;
using System.Linq;
using Billow;

static partial class Tests
{
    static BwCharacter CreateRunner(BwWorld world, out BwTransform[] rest)
    {
        using (BwOutfit outfit = BwOutfit.Load(runner))
        {
            rest = outfit.ReadRestPose();
            BwCharacter hero = world.CreateCharacter(outfit.ReadJointNames(), outfit.ReadParents(), rest);
            hero.Wear(outfit);
            return hero;
        }
    }

    static float Length(BwVec3 v) => (float)Math.Sqrt(v.X * v.X + v.Y * v.Y + v.Z * v.Z);

    static float Rearmost(BwCloth cloth)
    {
        var positions = new BwVec3[cloth.VertexCount(0)];
        cloth.ReadVertices(0, positions);
        return positions.Min(position => position.Z);
    }

    public static void ACapeAndHairTrailBehindARunner(BwWorld world)
    {
        BwTransform[] rest;
        BwCharacter hero = CreateRunner(world, out rest);
        BwCloth cape = hero.FindCloth("Cape");
        Expect(cape.Name == "Cape" && cape.Kind == BwClothKind.MeshCloth && cape.MeshName(0) == "Cape");
        Run(world, 1);
        float hanging = Rearmost(cape);
        for (int frame = 0; frame <= 90; frame++)
        {
            double time = frame * Frame;
            hero.SetPose(BwPlacement.At(0, 0, time < 1 ? 2 * time * time : 4 * time - 2), rest);
            world.Step(Frame);
        }
        Expect(Rearmost(cape) < hanging - 0.1f && cape.Status == BwStatus.Ok);

        var positions = new BwVec3[cape.VertexCount(0)];
        var normals = new BwVec3[positions.Length];
        BwVec3 lowest, highest;
        cape.ReadVertices(0, positions, normals);
        cape.ReadBounds(out lowest, out highest);
        Expect(positions.All(position => position.Y >= lowest.Y && position.Y <= highest.Y));
        Expect(normals.All(normal => Math.Abs(Length(normal) - 1) < 1e-3));

        var pose = new BwTransform[rest.Length];
        hero.ReadPose(pose);
        Expect(pose.Where((joint, i) => Math.Abs(joint.Rotation.X - rest[i].Rotation.X) > 0.02f).Any());
    }

    public static void WindLiftsACapeUntilAWallStopsIt(BwWorld world)
    {
        BwTransform[] rest;
        BwCloth cape = CreateRunner(world, out rest).FindCloth("Cape");
        var def = BwWindDef.Default();
        def.Direction = new BwVec3(0, 0, -1);
        BwWind wind = world.CreateWind(def);
        wind.Set(BwWindParameter.Speed, 8);
        wind.Set(BwWindParameter.Gusts, 0);
        wind.Set(BwWindParameter.Turbulence, 0);
        Run(world, 60);
        Near(world.ReadWind(new BwPosition(1, 2, 3)).Z, -8, 1e-3);
        Expect(Rearmost(cape) < -0.45f);

        var wall = BwColliderDef.Default();
        wall.Shape = BwShape.Plane;
        wall.Normal = new BwVec3(0, 0, 1);
        world.CreateCollider(wall).Place(BwPlacement.At(0, 0, -0.35));
        Run(world, 30);
        Expect(Rearmost(cape) > -0.36f);
    }

    public static void AHullKnowsItsDistances(BwWorld world)
    {
        BwVec3[] corners = Enumerable.Range(0, 8).Select(i => new BwVec3(i & 1, i >> 1 & 1, i >> 2)).ToArray();
        using (var cube = new BwVolume(BwVolumeDef.Default(), corners))
        {
            Near(cube.Distance(new BwVec3(0.5f, 3, 0.5f)), 2, 1e-3);
            var def = BwColliderDef.Default();
            def.Shape = BwShape.Hull;
            world.CreateCollider(def, cube).Destroy();
        }
    }

    public static void ASnapshotReplaysToTheSameHash(BwWorld world)
    {
        BwTransform[] rest;
        CreateRunner(world, out rest);
        world.SetWind(new BwVec3(3, 0, 0));
        Run(world, 3);
        var bytes = new byte[world.SnapshotSize];
        world.Snapshot(bytes);
        Run(world, 3);
        ulong later = world.Hash();
        world.Restore(bytes);
        Expect(world.Hash() != later);
        Run(world, 3);
        Expect(world.Hash() == later);
    }

    public static void ParametersHaveTheirTablesDefaults(BwWorld world)
    {
        BwParameterInfo[] rows = Bw.Parameters(BwParameterTable.World);
        Expect(rows.Length == Enum.GetValues(typeof(BwWorldParameter)).Length);
        Expect(rows.All(row => world.Get((BwWorldParameter)row.Index) == row.DefaultValue));
        Expect(rows[(int)BwWorldParameter.StepRate].Name == "step_rate");
        Expect(Bw.Version == $"{Bw.VersionMajor}.{Bw.VersionMinor}.{Bw.VersionPatch}");
    }

    public static void AFailureThrowsWithItsCauseAndLeavesTheWorldUsable(BwWorld world)
    {
        BwTransform[] rest;
        BwCharacter hero = CreateRunner(world, out rest);
        BwCloth cape = hero.FindCloth("Cape");
        Fails(BwStatus.ErrorTruncated, "ends", () => BwOutfit.Load(runner.Take(100).ToArray()));
        Fails(BwStatus.ErrorUnknownName, "Cape", () => hero.FindCloth("Cäpe"));
        Fails(BwStatus.ErrorOutOfRange, "density", () => cape.Set(BwClothParameter.Density, -1));
        Fails(BwStatus.ErrorBadIndex, "", () => cape.VertexCount(9));
        Fails(BwStatus.ErrorBufferSize, "", () => cape.ReadVertices(0, new BwVec3[cape.VertexCount(0)], new BwVec3[1]));
        Fails(BwStatus.ErrorCountMismatch, "", () => hero.ReadPose(new BwTransform[1]));
        Fails(BwStatus.ErrorDuplicateName, "髪", () => world.CreateCharacter(new[] { "髪", "髪" }, new[] { -1, 0 }, rest.Take(2).ToArray()));
        world.BeginStep(Frame);
        Fails(BwStatus.ErrorBusy, "", () => hero.Reset());
        world.EndStep();
        Expect(hero.Get(BwCharacterParameter.Culled) == 0);

        hero.Destroy();
        Fails(BwStatus.ErrorStaleHandle, "", () => cape.Get(BwClothParameter.Density));
        Fails(BwStatus.ErrorStaleHandle, "", () => cape.VertexCount(0));
        world.Dispose();
        try
        {
            cape.LetGo();
            Expect(false);
        }
        catch (ObjectDisposedException)
        {
        }
    }
}
