// Prints what the runtime makes of each struct and enum as C assertions, for a compiler to hold
// against the headers.
using System;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;
using Billow;

static class Layouts
{
    static string Snake(string name) => Regex.Replace(name, "(?<=.)[A-Z]", "_$0").ToLowerInvariant();
    static string CName(Type type) => Snake(Regex.Replace(type.Name, "Handle$", ""));
    static void Assert(string truth) => Console.WriteLine($"_Static_assert({truth}, \"C# differs\");");

    static int SizeOf(Type type) =>
        type.IsPointer ? IntPtr.Size : Marshal.SizeOf(type.IsEnum ? Enum.GetUnderlyingType(type) : type);

    static void PrintStruct(Type type)
    {
        // Only a struct that lies in managed memory as it does in native memory can be pinned.
        GCHandle.Alloc(Activator.CreateInstance(type), GCHandleType.Pinned).Free();
        string name = CName(type);
        Assert($"sizeof({name}) == {SizeOf(type)}");
        foreach (FieldInfo field in type.GetFields(BindingFlags.Public | BindingFlags.Instance))
        {
            string member = $"(({name} *)0)->{Snake(field.Name)}";
            int isReal = field.FieldType == typeof(float) || field.FieldType == typeof(double) ? 1 : 0;
            Assert($"offsetof({name}, {Snake(field.Name)}) == {Marshal.OffsetOf(type, field.Name)}");
            Assert($"sizeof({member}) == {SizeOf(field.FieldType)}");
            Assert($"_Generic({member}, float: 1, double: 1, default: 0) == {isReal}");
        }
    }

    static void PrintEnum(Type type)
    {
        object prefix = type.GetCustomAttributesData().Single().ConstructorArguments[0].Value;
        Assert($"sizeof({CName(type)}) == {SizeOf(type)}");
        foreach (string member in Enum.GetNames(type))
        {
            Assert($"{prefix}{Snake(member).ToUpperInvariant()} == {(int)Enum.Parse(type, member)}");
        }
    }

    static void Main()
    {
        Marshal.PrelinkAll(typeof(BwNative));
        Console.WriteLine("#include <billow/billow.h>");
        Type[] managedOnly = { typeof(BwBool), typeof(BwColor), typeof(BwTangent) };
        foreach (Type type in typeof(Bw).Assembly.GetExportedTypes().Except(managedOnly))
        {
            bool knowsItsOwner = type.GetFields().Any(field => field.IsInitOnly);
            if (type.IsEnum)
            {
                PrintEnum(type);
            }
            else if (type.IsValueType && !type.IsNested && !knowsItsOwner)
            {
                PrintStruct(type);
            }
        }
    }
}
