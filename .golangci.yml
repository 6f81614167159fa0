version: "2"
linters:
  default: standard
  enable: [errorlint, exhaustive, gocritic, misspell, nilerr, revive, unconvert, unparam]
  settings:
    exhaustive:
      default-signifies-exhaustive: true
    errcheck:
      # Closing a file that was only read cannot lose data, and a failed print has nowhere to go.
      exclude-functions: ["(io/fs.File).Close", "(*os.Root).Close", fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable: [gofmt]
