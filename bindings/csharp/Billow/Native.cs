// What the generated layer and the classes over it need to talk to C.
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Billow
{
    /// <summary>The C API as it is, with pointers and statuses.</summary>
    public static partial class BwNative
    {
#if (UNITY_IOS || UNITY_WEBGL || BILLOW_STATIC) && !UNITY_EDITOR
        const string Library = "__Internal";
#else
        const string Library = "billow";
#endif
    }

    /// <summary>C's one-byte bool. A C# bool would stop a struct from being passed in place.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct BwBool
    {
        byte value;

        public static implicit operator bool(BwBool truth) => truth.value != 0;
        public static implicit operator BwBool(bool truth) => new BwBool { value = (byte)(truth ? 1 : 0) };
        public override string ToString() => (value != 0).ToString();
    }

    /// <summary>What the names of an enum's members start with in C.</summary>
    [AttributeUsage(AttributeTargets.Enum)]
    sealed class BwPrefixAttribute : Attribute
    {
        public readonly string Prefix;

        public BwPrefixAttribute(string prefix) => Prefix = prefix;
    }

    /// <summary>A call failed, and changed nothing. The message names the cause.</summary>
    public sealed class BwException : Exception
    {
        public BwStatus Status { get; }

        public BwException(BwStatus status, string message) : base(message) => Status = status;

        internal static unsafe BwException From(BwError* error) =>
            new BwException(error->Status, Utf8.Read(error->Message));
    }

    static unsafe class Utf8
    {
        public static string Read(byte* text)
        {
            if (text == null)
            {
                return null;
            }
            int length = 0;
            while (text[length] != 0)
            {
                length++;
            }
            return Encoding.UTF8.GetString(text, length);
        }

        public static byte[] Write(string text)
        {
            if (text == null || text.IndexOf('\0') >= 0)
            {
                throw new ArgumentException("A name is null, or holds a null character.");
            }
            return Encoding.UTF8.GetBytes(text + "\0");
        }
    }

    static class Spans
    {
        // For `fixed`. An empty span gives a null pointer, which is how C is told to skip it.
        public static ref T First<T>(Span<T> items) =>
            ref MemoryMarshal.GetReference(items.IsEmpty ? default(Span<T>) : items);

        public static ref T First<T>(ReadOnlySpan<T> items) =>
            ref MemoryMarshal.GetReference(items.IsEmpty ? default(ReadOnlySpan<T>) : items);

        // C takes one capacity for several buffers: the least length of those that are not skipped.
        public static uint Room(int a, int b, int c = 0, int d = 0, int e = 0) =>
            (uint)Least(Least(Least(a, b), Least(c, d)), e);

        static int Least(int a, int b) => a == 0 || (b != 0 && b < a) ? b : a;
    }
}
