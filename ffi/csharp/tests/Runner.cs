// Usage: Tests.exe CLASS, from the repository's root. Every public static method of the class is a test.
// NUnit and xUnit would need NuGet, and a runner for each of the two runtimes.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Threading;
using System.Threading.Tasks;
using Outflank;

public static class Runner
{
    public static int Main(string[] arguments)
    {
        var tests = Type.GetType(arguments[0], throwOnError: true).GetMethods(BindingFlags.Public | BindingFlags.Static);
        int failed = 0;
        foreach (var test in tests)
        {
            try
            {
                test.Invoke(null, null);
            }
            catch (TargetInvocationException failure)
            {
                Console.WriteLine($"{test.Name} failed: {failure.InnerException}");
                failed++;
            }
        }
        Console.WriteLine($"{tests.Length - failed} passed");
        return failed == 0 ? 0 : 1;
    }
}

public static class Check
{
    /// <summary>The spec of an agent that thinks until it is told to stop.</summary>
    public const string Endless = "alphabeta:millis=3600000";

    public static Square At(string name) => Square.Parse(name);

    public static void True(bool condition, string what = "the condition")
    {
        if (!condition)
        {
            throw new Exception($"{what} is false");
        }
    }

    public static void Equal<T>(T expected, T actual)
    {
        if (!EqualityComparer<T>.Default.Equals(expected, actual))
        {
            throw new Exception($"expected {expected}, found {actual}");
        }
    }

    public static void Same<T>(IEnumerable<T> expected, IEnumerable<T> actual) => Listed(string.Join(" ", expected), actual);

    public static void Listed<T>(string expected, IEnumerable<T> actual) => Equal(expected, string.Join(" ", actual));

    public static void Contains(string part, string whole) => True(whole.Contains(part), $"\"{part}\" in \"{whole}\"");

    public static void Eventually(Func<bool> condition) => True(SpinWait.SpinUntil(condition, TimeSpan.FromSeconds(60)), "after a minute, it");

    public static void Refused(Status status, Action action) => Equal(status, Throws<OutflankException>(action).Status);

    public static T Throws<T>(Action action) where T : Exception
    {
        try
        {
            action();
        }
        catch (T expected)
        {
            return expected;
        }
        throw new Exception($"no {typeof(T).Name} was thrown");
    }

    /// <summary>Runs each action on a thread of its own, and throws what any of them throws.</summary>
    public static void Together(params Action[] actions)
    {
        using var start = new Barrier(actions.Length);
        Task.WaitAll(actions.Select(action => Task.Factory.StartNew(() =>
        {
            start.SignalAndWait();
            action();
        }, TaskCreationOptions.LongRunning)).ToArray());
    }
}

public static class LeaveASearchRunning
{
    public static void AndReturn()
    {
        var thinking = new Agent(Check.Endless).ChooseAsync(new State("manevar"));
        Check.True(!thinking.Wait(100));
    }
}
