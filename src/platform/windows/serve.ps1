# The request loop, which runs until its input ends. A reply is a list of parts, each made of fields and ended
# by a status word. Both directions carry only lines of ASCII, so neither a code page nor a PowerShell login
# shell can alter them.

$t.mark = $requests.ReadLine()
$writer = [IO.StreamWriter]::new([Console]::OpenStandardOutput(), [Text.Encoding]::ASCII, 65536)
$writer.AutoFlush = $true
$t.replies = [IO.TextWriter]::Synchronized($writer)
$t.silenceMs = -1
$t.word = '0'

# While this shell works on a request, a timer sends empty lines, so that the controller can tell slow work from a
# stalled shell. The callback is a method, because a script block cannot run on the timer's thread.
$writeLine = [IO.TextWriter].GetMethod('WriteLine', [type[]]@([object]))
$t.heartbeat = [Threading.Timer]::new([Delegate]::CreateDelegate([Threading.TimerCallback], $t.replies, $writeLine), '', -1, -1)

# Starts the heartbeat.
function Start-Heartbeat { $null = $t.heartbeat.Change(500, 500) }

# Stops the heartbeat.
function Stop-Heartbeat { $null = $t.heartbeat.Change(-1, -1) }

# Sends text or bytes as one field, in base64. It is one write, so that no heartbeat lands inside it.
function Send-Field($value) {
  if ($value -isnot [byte[]]) { $value = $t.utf8.GetBytes([string]$value) }
  $t.replies.Write([Convert]::ToBase64String($value) + $t.mark + ';')
}

# Ends the current part with this word.
function Send-Part([string]$word) { $t.replies.Write($t.mark + ':' + $word + "`n") }

# Skips the rest of this part unless the previous part succeeded.
function Assert-Previous { if ($t.lastWord -ne '0') { $t.word = 'skipped' } }

# Ends this process at once.
function Exit-Shell { [Environment]::Exit(0) }

# Returns the next line, or nothing if the controller has gone or been silent too long. A line must end in "!",
# which shows that it arrived whole.
function Receive-Line {
  Stop-Heartbeat
  try {
    $reading = $requests.ReadLineAsync()
    if ($reading.Wait($t.silenceMs) -and $reading.Result -and $reading.Result.EndsWith('!', 'Ordinal')) {
      Start-Heartbeat
      return $reading.Result.TrimEnd('!')
    }
  } catch {}
}

# A request is a list of items separated by ";". "=" ends a part, "+" loads more of the library, and anything
# else is a call. After a call fails or sets $t.isDone, the rest of its part is skipped.
while ($null -ne ($request = Receive-Line)) {
  foreach ($sent in $request.Split(';')) {
    if ($sent.Length -eq 0) { continue }
    if ($sent[0] -ceq '=') {
      Send-Part $t.word
      $t.lastWord = $t.word
      $t.word = '0'
      $t.isDone = $false
    } elseif ($sent[0] -ceq '+') {
      . ([ScriptBlock]::Create($t.utf8.GetString([Convert]::FromBase64String($sent.Substring(1)))))
    } elseif ($t.word -eq '0' -and -not $t.isDone) {
      try { $null = Invoke-Call $sent } catch {
        Send-Field (Get-Reason $_)
        $t.word = '1'
      }
    }
  }
}
Exit-Shell
