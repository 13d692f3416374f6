// The values that the headers give as bare arrays or inline functions, and the tables of parameters.
using System.Runtime.InteropServices;

namespace Billow
{
    /// <summary>A direction, and the sign of the bitangent.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct BwTangent
    {
        public float X, Y, Z, W;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct BwColor
    {
        public byte R, G, B, A;
    }

    public partial struct BwQuat
    {
        public static BwQuat Identity => new BwQuat(0, 0, 0, 1);
    }

    public partial struct BwTransform
    {
        public static BwTransform Identity => new BwTransform(default(BwVec3), BwQuat.Identity, new BwVec3(1, 1, 1));
    }

    public partial struct BwPlacement
    {
        public static BwPlacement Identity => At(0, 0, 0);

        public static BwPlacement At(double x, double y, double z) =>
            new BwPlacement(new BwPosition(x, y, z), BwQuat.Identity, new BwVec3(1, 1, 1));
    }

    public partial struct BwShape2
    {
        public static BwShape2 Circle(BwVec2 center, float radius) =>
            new BwShape2 { Kind = BwShape2Kind.Circle, Center = center, End = center, Radius = radius };

        public static BwShape2 Capsule(BwVec2 start, BwVec2 end, float radius) =>
            new BwShape2 { Kind = BwShape2Kind.Capsule, Center = start, End = end, Radius = radius };

        public static BwShape2 Box(BwVec2 center, BwVec2 halfSize) =>
            new BwShape2 { Kind = BwShape2Kind.Box, Center = center, End = center, HalfSize = halfSize };

        /// <summary>A polygon, a chain or a loop. The call that takes the shape takes its points.</summary>
        public static BwShape2 OfPoints(BwShape2Kind kind) => new BwShape2 { Kind = kind };

        internal unsafe void Use(BwVec2* points, int count)
        {
            if (count > 0)
            {
                Points = points;
                PointCount = (uint)count;
            }
        }
    }

    /// <summary>A tunable, with what an inspector needs to show it.</summary>
    public sealed class BwParameterInfo
    {
        /// <summary>Its value in the table's enum, such as BwClothParameter.</summary>
        public uint Index { get; }
        public BwParameterType Type { get; }
        public string Name { get; }
        public string Unit { get; }
        public string Help { get; }
        public float Minimum { get; }
        public float Maximum { get; }
        public float DefaultValue { get; }

        internal unsafe BwParameterInfo(uint index, BwParameter* row)
        {
            Index = index;
            Type = row->Type;
            Name = Utf8.Read(row->Name);
            Unit = Utf8.Read(row->Unit);
            Help = Utf8.Read(row->Help);
            Minimum = row->Minimum;
            Maximum = row->Maximum;
            DefaultValue = row->DefaultValue;
        }
    }

    public static unsafe partial class Bw
    {
        /// <summary>The version of the native library.</summary>
        public static string Version => Utf8.Read(BwNative.bw_version());

        public static BwParameterInfo[] Parameters(BwParameterTable table)
        {
            var rows = new BwParameterInfo[BwNative.bw_parameter_count(table)];
            for (uint i = 0; i < rows.Length; i++)
            {
                rows[i] = new BwParameterInfo(i, BwNative.bw_parameter_at(table, i));
            }
            return rows;
        }
    }
}
