// Ralph works through a plan with GitHub Copilot, and verifies every task.
package main

import (
	"os"

	"ralph/ui/cli"
)

func main() {
	os.Exit(cli.Main(os.Args[1:], cli.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr}))
}
