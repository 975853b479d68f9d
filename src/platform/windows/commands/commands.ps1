# Commands that only read. They are not detached, have no journal, and are ended past their limit.

function Invoke-Captured([string]$call, [long]$limitMs) {
  $run = @{ out = [IO.MemoryStream]::new(); err = [IO.MemoryStream]::new(); limitMs = $limitMs }
  $run.code = Invoke-Run $call $run
  $run
}

# Three fields: its output, its errors and its exit code.
function Send-Output([string]$call, [long]$limitMs) {
  $run = Invoke-Captured $call $limitMs
  Send-Field $run.out.ToArray()
  Send-Field $run.err.ToArray()
  Send-Field $run.code
}

# Sends the exit code. One that is not 0 ends the part.
function Send-ExitCode([string]$call, [long]$limitMs) {
  $code = Invoke-Run $call @{ out = [IO.Stream]::Null; err = [IO.Stream]::Null; limitMs = $limitMs }
  Send-Field $code
  if ($code -ne 0) { $t.word = 'no' }
}

function Send-Programs { foreach ($name in $args) { Send-Field (Find-Program $name $env:PATH $env:USERPROFILE) } }
