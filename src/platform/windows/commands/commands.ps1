# Runs commands that only read, such as guards. They are not detached, have no journal, and are killed at their
# timeout.

# Runs a call, and returns a table with its exit code (code) and output (out, err).
function Invoke-Captured([string]$call, [long]$limitMs) {
  $run = @{ out = [IO.MemoryStream]::new(); err = [IO.MemoryStream]::new(); limitMs = $limitMs }
  $run.code = Invoke-Run $call $run
  $run
}

# Runs a call, and sends three fields: stdout, stderr and exit code.
function Send-Output([string]$call, [long]$limitMs) {
  $run = Invoke-Captured $call $limitMs
  Send-Field $run.out.ToArray()
  Send-Field $run.err.ToArray()
  Send-Field $run.code
}

# Runs a call, and sends its exit code. If that is not 0, the rest of the part is skipped.
function Send-ExitCode([string]$call, [long]$limitMs) {
  $code = Invoke-Run $call @{ out = [IO.Stream]::Null; err = [IO.Stream]::Null; limitMs = $limitMs }
  Send-Field $code
  if ($code -ne 0) { $t.word = 'no' }
}

# Sends one field for each name given: the program's path, or empty if it is not found.
function Send-Programs { foreach ($name in $args) { Send-Field (Find-Program $name $env:PATH $env:USERPROFILE) } }
