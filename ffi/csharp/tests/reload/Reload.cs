// Does what Unity does when scripts change: unloads a Mono AppDomain and makes another, while the native
// library stays loaded. Each domain leaves a search, a batch's threads and a state behind, undisposed.
using System;
using System.IO;
using System.Linq;
using System.Threading;
using Outflank;

public static class Reload
{
    private static object[] abandoned;

    public static void Main(string[] arguments)
    {
        if (arguments.Length > 0)
        {
            Abandon();
            return;
        }
        for (int round = 0; round < 3; round++)
        {
            var domain = AppDomain.CreateDomain("scripts");
            domain.ExecuteAssembly(typeof(Reload).Assembly.Location, new[] { "inside" });
            Await(() => LibraryThreads() > 0, "the batch has no threads");
            AppDomain.Unload(domain);
            Await(() => LibraryThreads() == 0, "the batch's threads outlived their domain");
            Console.WriteLine("unloaded");
        }
    }

    private static void Abandon()
    {
        var state = new State("manevar");
        var agent = new Agent("alphabeta:millis=3600000");
        var thinking = new[] { agent.ChooseAsync(state), agent.ChooseAsync(state) };
        var batch = new Batch(state.Rules, 4096, new BatchOptions { Threads = 2 });
        batch.Reset();
        abandoned = new object[] { state, agent, batch };
        Thread.Sleep(200);
        if (thinking.Any(task => task.IsCompleted))
        {
            throw new Exception("the search is not running");
        }
    }

    private static int LibraryThreads() => Directory.GetDirectories("/proc/self/task").Count(task =>
    {
        try
        {
            return File.ReadAllText($"{task}/comm").StartsWith("outflank", StringComparison.Ordinal);
        }
        catch (IOException)
        {
            return false;
        }
    });

    private static void Await(Func<bool> condition, string failure)
    {
        if (!SpinWait.SpinUntil(condition, TimeSpan.FromSeconds(30)))
        {
            throw new Exception(failure);
        }
    }
}
