//go:build !windows

package proc

import (
	"maps"
	"os"
	"os/exec"
	"slices"
	"testing"
)

func TestReapEndsAChildWhoseEnvironmentDoesNotShowTheTag(t *testing.T) {
	cmd := exec.Command(os.Args[0])
	cmd.Env = append(os.Environ(), Tag)
	awaitServer := stage(t, cmd, "an agent that starts a server and stays")
	must(t, cmd.Start())
	server := awaitServer()
	Reap(Tag)
	requireEnded(t, server)
	_ = cmd.Wait() // It was killed.
}

func TestOnlyTheKinOfTaggedProcessesAreEnded(t *testing.T) {
	self := process{pid: 10, parent: 9, group: 10, isTagged: true}
	processes := []process{
		{pid: 9, parent: 1, group: 9}, // the user's shell
		self,
		{pid: 11, parent: 9, group: 10},  // tee, in Ralph's pipeline
		{pid: 12, parent: 10, group: 10}, // the user's editor
		{pid: 13, parent: 10, group: 10, isTagged: true}, // the agent
		{pid: 15, parent: 14, group: 14},                 // a command of that shell's
		{pid: 14, parent: 13, group: 14},                 // the agent's shell
		{pid: 21, parent: 1, group: 20},                  // a script whose shell has gone,
		{pid: 22, parent: 21, group: 20, isTagged: true}, // and its server
		{pid: 30, parent: 9, group: 30},                  // a script that ran a Ralph which crashed,
		{pid: 31, parent: 1, group: 30, isTagged: true},  // and what that has left
	}
	if got := slices.Sorted(maps.Keys(kinOfTagged(processes, self))); !slices.Equal(got, []int{13, 14, 15, 21, 22, 31}) {
		t.Errorf("got %v", got)
	}
}
