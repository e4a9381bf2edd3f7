package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/scatter/scatter/bake"
)

func newVerifyCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "verify OUT",
		Short:   "Check that a build is whole",
		Long:    "Read every byte of a build, and name each file that is missing or has changed. Building again mends them.",
		Example: "  scatter verify out",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := bake.Verify(cmd.Context(), args[0]); err != nil {
				return failure(cmd, nil, err)
			}
			return printResult(cmd, map[string]bool{"ok": true}, func(w io.Writer) { fmt.Fprintf(w, "%s is whole.\n", args[0]) })
		},
	}
}
