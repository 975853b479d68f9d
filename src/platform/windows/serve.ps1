# The request loop, which runs until its input ends. A reply is a list of parts, each made of fields and ended
# by a status word. Both directions carry only lines of ASCII, so neither a code page nor a PowerShell login
# shell can alter them.

$t.mark = $requests.ReadLine()
$t.replies = [IO.StreamWriter]::new([Console]::OpenStandardOutput(), [Text.Encoding]::ASCII, 65536)
$t.silenceMs = -1
$t.word = '0'

# Sends text or bytes as one field, in base64.
function Send-Field($value) {
  if ($value -isnot [byte[]]) { $value = $t.utf8.GetBytes([string]$value) }
  $t.replies.Write([Convert]::ToBase64String($value))
  $t.replies.Write($t.mark + ';')
}

# Ends the current part with this word.
function Send-Part([string]$word) {
  $t.replies.Write($t.mark + ':' + $word + "`n")
  $t.replies.Flush()
}

# Skips the rest of this part unless the previous part succeeded.
function Assert-Previous { if ($t.lastWord -ne '0') { $t.word = 'skipped' } }

# Ends this process at once.
function Exit-Shell { [Environment]::Exit(0) }

# Returns the next line, or nothing if the controller has gone or been silent too long. A line must end in "!",
# which shows that it arrived whole.
function Receive-Line {
  try {
    $reading = $requests.ReadLineAsync()
    if ($reading.Wait($t.silenceMs) -and $reading.Result -and $reading.Result.EndsWith('!', 'Ordinal')) {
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
