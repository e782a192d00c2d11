// The C# program of watch.py.
using System;
using System.Linq;
using Outflank;

public static class Soak
{
    private const int Games = 1000;
    private static readonly string[] Names = { "bayonet", "manevar" };
    private static readonly long[] Tenths = { 9, 1 };
    private static readonly BatchOptions Options = new BatchOptions { Threads = 2 };
    private static readonly byte[] Planes = new byte[Games * 4096];
    private static readonly Ending[] Endings = new Ending[Games];

    public static void Main()
    {
        var batches = Names.Select(name => new Batch(new Rules(name), Games, Options)).ToArray();
        while (Console.ReadLine()?.Split(' ').Select(long.Parse).ToArray() is long[] work)
        {
            long ended = 0;
            for (int game = 0; game < batches.Length; game++)
            {
                for (long calls = work[0] * Tenths[game] / 10 / Games; calls > 0; calls--)
                {
                    ended += Step(batches[game]);
                }
            }
            for (int number = 0; number < work[1]; number++)
            {
                Cycle(number);
            }
            Console.WriteLine(ended);
        }
    }

    /// <summary>Returns the number of games that ended.</summary>
    private static int Step(Batch batch)
    {
        Span<int> actions = stackalloc int[batch.NumGames];
        batch.SampleActions(actions);
        batch.Step(actions, new Outputs { Observation = Planes });
        return batch.Endings(Endings);
    }

    private static void Cycle(int number)
    {
        using var state = new State(Names[number % 2]);
        using var agent = new Agent("random", (ulong)number);
        state.Apply(agent.Choose(state).Action);
        try
        {
            // This copy is left to the collector.
            state.Copy().Apply("a1-a9");
            throw new InvalidOperationException("the action was played");
        }
        catch (IllegalActionException)
        {
        }
        // One in a thousand is large enough to start its threads.
        using var batch = new Batch(state.Rules, number % 1000 > 0 ? 2 : Games, Options);
        Step(batch);
        using var search = new TreeSearch(state.Rules, 1, "{\"simulations\": 2, \"threads\": 1}");
        search.Begin(state);
        // A runtime lets its young heap grow to many megabytes before it collects by itself.
        if (number % 100 == 99)
        {
            GC.Collect();
            GC.WaitForPendingFinalizers();
        }
    }
}
