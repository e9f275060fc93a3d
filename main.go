// Ralph works through a plan with GitHub Copilot, and verifies every task.
package main

import (
	"os"

	"ralph/loop/proc"
	"ralph/ui/cli"
)

func main() {
	ctx, hurry := cli.WatchSignals()
	os.Exit(cli.Main(ctx, os.Args[1:], cli.Host{
		Streams:    cli.SystemStreams(),
		Dir:        ".",
		Hurry:      hurry,
		ProcessTag: proc.Tag,
		Spawn:      cli.SpawnSelf,
		StartAgent: cli.StartCopilot,
	}))
}
