package main

import (
	"fmt"
	"io"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/scatter/scatter"
	"github.com/scatter/scatter/internal/diag"
)

func newTrialCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "trial LEVEL",
		Short: "Fire a level's weapons, break what they hit, and count the debris",
		Long: `Fire a level's weapons, break what they hit, and count the debris.

Each fire zone is a line from a shooter to a target, and names a weapon of the
level's weapons file. Leaves let a shot through, and solid things stop it.

The level is built in a temporary folder. More debris at once than max_debris
gives exit status 1, and a heavy zone that would lower it.`,
		Example: `  scatter trial configs/firefight
  scatter trial mylevel -o report`,
		Args: cobra.ExactArgs(1),
	}
	var o scatter.TrialOptions
	input := addLevelFlags(cmd)
	cmd.Flags().StringVarP(&o.Out, "out", "o", "", "write pictures and report.html into this `folder`")
	cmd.Flags().IntVar(&o.Workers, "workers", 0, "how many cores to use (default: all)")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case cmd.Flags().Changed("out") && o.Out == "":
			return usagef("-o needs the name of a folder")
		case o.Workers < 0:
			return usagef("--workers must be 1 or more")
		}
		bar := newProgress(cmd)
		warn, printed := warnBeside(cmd, bar)
		o.Level, o.Strict, o.Progress, o.Warn = input.options, input.strict, bar.show, warn
		report, err := scatter.Trial(cmd.Context(), args[0], o)
		bar.clear()
		if err != nil {
			return failure(cmd, *printed, err)
		}
		err = printResult(cmd, report, func(w io.Writer) { printTrial(w, report) })
		if err == nil && report.Errors > 0 {
			return errReported
		}
		return err
	}
	return cmd
}

func printTrial(w io.Writer, r *scatter.TrialReport) {
	line := func(format string, args ...any) { fmt.Fprintln(w, diag.Printable(fmt.Sprintf(format, args...))) }
	for _, f := range r.Fire {
		line("%s (%s): %s, %s on the target, %s damage; they end around [%.0f, %.0f]",
			f.Name, f.Weapon, counted(f.Projectiles, "projectile"), counted(f.Hits, "hit"), strconv.FormatFloat(f.Damage, 'f', -1, 64), f.Landed[0], f.Landed[2])
		for _, s := range f.Struck {
			line("    %d hit %s at [%.0f, %.0f]", s.Hits, s.Name, s.At[0], s.At[1])
		}
	}
	line("")
	if d := r.Debris; len(r.Wrecks) == 0 {
		line("Nothing broke.")
	} else {
		line("%s broke or moved: %s, and %s of debris.", counted(len(r.Wrecks), "thing"), counted(r.Broken, "broken bond"), counted(d.Total, "piece"))
	}
	if d := r.Debris; d.At != nil {
		line("At most %d moved at once (limit %d), near [%.0f, %.0f] after %.1f s. The physics load peaks at %.0f after %.1f s.",
			d.Peak, d.Limit, d.At[0], d.At[1], d.Time, r.Load.Peak, r.Load.Time)
	}
	for _, f := range r.Findings {
		line("%s: %s", f.Severity, f.Message)
	}
	if r.Page != "" {
		line("Report: %s", r.Page)
	}
}
