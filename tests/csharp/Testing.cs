// usage: mono Tests.exe RUNNER.billow
// Runs each public method of Tests in a new world.
using System;
using System.IO;
using System.Reflection;
using System.Runtime.CompilerServices;
using Billow;

static partial class Tests
{
    const float Frame = 1f / 60;
    static byte[] runner;

    static void Expect(bool truth, [CallerLineNumber] int line = 0)
    {
        if (!truth)
        {
            throw new Exception($"line {line} does not hold");
        }
    }

    static void Near(double value, double expected, double tolerance, [CallerLineNumber] int line = 0)
    {
        if (!(Math.Abs(value - expected) <= tolerance))
        {
            throw new Exception($"line {line}: {value} is not within {tolerance} of {expected}");
        }
    }

    static void Fails(BwStatus status, string cause, Action call, [CallerLineNumber] int line = 0)
    {
        try
        {
            call();
        }
        catch (BwException failure) when (failure.Status == status && failure.Message.Contains(cause))
        {
            return;
        }
        throw new Exception($"line {line} did not fail with {status}");
    }

    static void Run(BwWorld world, int frames)
    {
        for (int frame = 0; frame < frames; frame++)
        {
            world.Step(Frame);
        }
    }

    static int Main(string[] words)
    {
        runner = File.ReadAllBytes(words[0]);
        int failures = 0;
        foreach (MethodInfo test in typeof(Tests).GetMethods(BindingFlags.Public | BindingFlags.Static))
        {
            try
            {
                using (var world = new BwWorld(threadCount: 2))
                {
                    test.Invoke(null, new object[] { world });
                }
                Console.WriteLine($"passed {test.Name}");
            }
            catch (TargetInvocationException failure)
            {
                Console.WriteLine($"FAILED {test.Name}: {failure.InnerException}");
                failures++;
            }
        }
        return failures;
    }
}
