// The loop of playout.c in C#, on the same games. Usage: Playout.exe NAME [SECONDS]
using System;
using System.Diagnostics;
using System.Globalization;
using Outflank;

public static class Playout
{
    private const int Runs = 5;

    public static void Main(string[] arguments)
    {
        double seconds = arguments.Length > 1 ? double.Parse(arguments[1], CultureInfo.InvariantCulture) : 2;
        foreach (string game in new[] { "bayonet", "manevar" })
        {
            double best = 0;
            for (int run = 0; run < Runs; run++)
            {
                best = Math.Max(best, StepsPerSecond(new Rules(game), seconds / Runs));
            }
            Console.WriteLine($"{{\"name\": \"{arguments[0]}/{game}/playout\", \"unit\": \"steps\", \"total_wall\": {(long)best}}}");
        }
    }

    private static double StepsPerSecond(Rules rules, double seconds)
    {
        Span<ushort> legal = new ushort[rules.MaxLegalActions];
        ulong random = 1, steps = 0;
        var clock = Stopwatch.StartNew();
        while (clock.Elapsed.TotalSeconds < seconds)
        {
            using var state = new State(rules);
            for (int count; (count = state.LegalActions(legal)) > 0; steps++)
            {
                random = random * 6364136223846793005 + 1442695040888963407;
                state.Apply(legal[(int)((random >> 32) * (ulong)count >> 32)]);
            }
        }
        return steps / clock.Elapsed.TotalSeconds;
    }
}
