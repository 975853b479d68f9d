# Runs commands that only read, such as guards. They are not detached, have no journal, and are killed at their
# timeout.

# Runs a call, and returns a table with its exit code (code) and output (out, err).
function Invoke-Captured([string]$call, [long]$limitMs) {
  $run = @{ out = @{ stream = [IO.MemoryStream]::new() }; err = @{ stream = [IO.MemoryStream]::new() }; limitMs = $limitMs }
  $run.code = Invoke-Run $call $run
  $run
}

# Runs a call, and sends three fields: stdout, stderr and exit code.
function Send-Output([string]$call, [long]$limitMs) {
  $run = Invoke-Captured $call $limitMs
  if ($run.out.isCut -or $run.err.isCut) { throw 'The command printed more than 16 MiB.' }
  Send-Field $run.out.stream.ToArray()
  Send-Field $run.err.stream.ToArray()
  Send-Field $run.code
}

# Runs a call, and sends its exit code. If that is not 0, the rest of the part is skipped.
function Send-ExitCode([string]$call, [long]$limitMs) {
  $code = Invoke-Run $call @{ out = @{}; err = @{}; limitMs = $limitMs }
  Send-Field $code
  if ($code -ne 0) { $t.word = 'no' }
}

# Sends one field for each name given: the program's path, or empty if it is not found.
function Send-Programs { foreach ($name in $args) { Send-Field (Find-Program $name $env:PATH $env:USERPROFILE) } }
