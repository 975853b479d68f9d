# Answers requests until its input ends. Both ways only lines of ASCII travel, which no code page and no
# PowerShell that is the login shell can spoil.

$t.mark = $requests.ReadLine()
$t.replies = [IO.StreamWriter]::new([Console]::OpenStandardOutput(), [Text.Encoding]::ASCII, 65536)
$t.silenceMs = -1
$t.word = '0'

function Send-Field($value) {
  if ($value -isnot [byte[]]) { $value = $t.utf8.GetBytes([string]$value) }
  $t.replies.Write([Convert]::ToBase64String($value))
  $t.replies.Write($t.mark + ';')
}

function Send-Part([string]$word) {
  $t.replies.Write($t.mark + ':' + $word + "`n")
  $t.replies.Flush()
}

# Leaves out the rest of a part unless the one before it succeeded.
function Assert-Previous { if ($t.lastWord -ne '0') { $t.word = 'skipped' } }

function Exit-Shell { [Environment]::Exit(0) }

# Nothing, once the controller has gone or fallen silent. Only a line that ends in "!" has arrived whole.
function Receive-Line {
  try {
    $reading = $requests.ReadLineAsync()
    if ($reading.Wait($t.silenceMs) -and $reading.Result -and $reading.Result.EndsWith('!', 'Ordinal')) {
      return $reading.Result.TrimEnd('!')
    }
  } catch {}
}

# "=" ends a part. Once a part's word is not 0, the rest of its calls are left out.
while ($null -ne ($request = Receive-Line)) {
  foreach ($sent in $request.Split(';')) {
    if ($sent.Length -eq 0) { continue }
    if ($sent[0] -ceq '=') {
      Send-Part $t.word
      $t.lastWord = $t.word
      $t.word = '0'
    } elseif ($sent[0] -ceq '+') {
      . ([ScriptBlock]::Create($t.utf8.GetString([Convert]::FromBase64String($sent.Substring(1)))))
    } elseif ($t.word -eq '0') {
      try { $null = Invoke-Call $sent } catch {
        Send-Field (Get-Reason $_)
        $t.word = '1'
      }
    }
  }
}
Exit-Shell
