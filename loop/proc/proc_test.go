package proc

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// These tests run on every system, so the programs that they start are this one, in a part that a variable names.
const (
	partVariable    = "PROC_TEST_PART"
	addressVariable = "PROC_TEST_ADDRESS"
)

func TestMain(m *testing.M) {
	part := os.Getenv(partVariable)
	if part == "" {
		os.Exit(m.Run())
	}
	if err := play(part); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func play(part string) error {
	if part == "server" {
		// It shows that it lives by echoing what the test sends, and ends when the test hangs up.
		connection, err := net.Dial("tcp", os.Getenv(addressVariable))
		if err != nil {
			return err
		}
		fmt.Println("ready")
		_, err = io.Copy(connection, connection)
		return err
	}
	start := (*exec.Cmd).Start
	if part == "ralph with an editor" {
		if err := Contain(); err != nil {
			return err
		}
		start = StartForUser
	}
	server := exec.Command(os.Args[0])
	// This leaves the tag out, as a process does whose environment cannot be read.
	server.Env = append(Environ([]string{"RALPH_PROCESS_TAG"}), partVariable+"=server")
	output, err := server.StdoutPipe()
	if err != nil {
		return err
	}
	if err := start(server); err != nil {
		return err
	}
	if _, err := bufio.NewReader(output).ReadString('\n'); err != nil || !strings.HasSuffix(part, "and stays") {
		return err
	}
	return server.Wait()
}

// stage has a command play a part, and returns how to wait for the server that it starts.
func stage(t *testing.T, cmd *exec.Cmd, part string) (awaitServer func() net.Conn) {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { listener.Close() })
	cmd.Env = append(cmd.Environ(), partVariable+"="+part, addressVariable+"="+listener.Addr().String())
	return func() net.Conn {
		connection, err := listener.Accept()
		must(t, err)
		t.Cleanup(func() { connection.Close() })
		must(t, connection.SetDeadline(time.Now().Add(time.Minute)))
		return connection
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func requireEnded(t *testing.T, server net.Conn) {
	t.Helper()
	if _, err := server.Read(make([]byte, 1)); err == nil || os.IsTimeout(err) {
		t.Fatalf("the server is still there (%v)", err)
	}
}

func TestAServerThatACommandLeavesEndsWithIt(t *testing.T) {
	cmd := Shell(t.Context(), Quote(os.Args[0]))
	awaitServer := stage(t, cmd, "a check that starts a server")
	must(t, Run(cmd))
	requireEnded(t, awaitServer())
}

func TestCancellingEndsTheWholeTree(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cmd := Shell(ctx, Quote(os.Args[0]))
	awaitServer := stage(t, cmd, "a check that starts a server and stays")
	ended := make(chan error)
	go func() { ended <- Run(cmd) }()
	server := awaitServer()
	cancel()
	if <-ended == nil {
		t.Error("a command that was cancelled has succeeded")
	}
	requireEnded(t, server)
}

func TestAnEditorOutlivesRalph(t *testing.T) {
	cmd := exec.Command(os.Args[0])
	awaitServer := stage(t, cmd, "ralph with an editor")
	must(t, cmd.Run())
	editor := awaitServer()
	// An answer that was on its way as the editor was ended would prove nothing, so it is asked many times.
	for range 200 {
		_, err := editor.Write([]byte{1})
		must(t, err)
		_, err = editor.Read(make([]byte, 1))
		must(t, err)
	}
}
