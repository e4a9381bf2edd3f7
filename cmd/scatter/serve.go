package main

import (
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/scatter/scatter/internal/diag"
	"github.com/scatter/scatter/internal/editor/viewer"
)

func newServeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve LEVEL",
		Short: "Walk through a level in the browser, and edit it there",
		Long: `Walk through a level in the browser, and edit it there.

LEVEL is a level.toml, its folder, or the folder or .rfa archive of a
Battlefield Vietnam level.
Edits are saved to the level's own files at once, and what you save in another
program shows by itself. Stop it with Ctrl+C.`,
		Example: `  scatter serve configs/jungle
  scatter serve mylevel --addr 127.0.0.1:9000`,
		Args: cobra.ExactArgs(1),
	}
	input := addLevelFlags(cmd)
	addr := cmd.Flags().String("addr", "127.0.0.1:7228", "listen on this `host:port`; port 0 picks a free one")

	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		host, port, err := net.SplitHostPort(*addr)
		if _, portErr := strconv.ParseUint(port, 10, 16); err != nil || portErr != nil {
			return usagef("--addr %q is not HOST:PORT, such as 127.0.0.1:9000", *addr)
		}
		if host == "" { // other machines get in only when asked for by name
			host = "127.0.0.1"
		}
		listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
		if err != nil && !cmd.Flags().Changed("addr") {
			listener, err = net.Listen("tcp", net.JoinHostPort(host, "0"))
		}
		if err != nil {
			return failure(cmd, nil, fmt.Errorf("%w; choose another --addr", err))
		}
		defer listener.Close()
		ctx := cmd.Context()
		session, err := viewer.Open(ctx, args[0], viewer.Options{
			Level: input.options, Strict: input.strict, Report: func(problems diag.List) { printDiagnostics(cmd, problems) },
		})
		if err != nil {
			return failure(cmd, nil, err)
		}
		defer func() { err = errors.Join(err, session.Close()) }()
		if err := announce(cmd, args[0], listener.Addr().(*net.TCPAddr)); err != nil {
			return err
		}
		return session.Serve(ctx, listener, host)
	}
	return cmd
}

func announce(cmd *cobra.Command, level string, addr *net.TCPAddr) error {
	if !addr.IP.IsLoopback() {
		fmt.Fprintf(cmd.ErrOrStderr(), "scatter: warning: anyone who can reach %s can edit the level; there is no password\n", addr)
	}
	url := fmt.Sprintf("http://%s/", addr)
	if addr.IP.IsUnspecified() {
		url = fmt.Sprintf("http://127.0.0.1:%d/", addr.Port)
	}
	return printResult(cmd, map[string]string{"url": url}, func(w io.Writer) {
		fmt.Fprintf(w, "Serving %s at %s\nPress Ctrl+C to stop.\n", level, url)
	})
}
