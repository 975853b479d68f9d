# The only script on PowerShell's command line. It reads the library from the first line of standard input, and
# runs it. Encoded, it must fit the 8,191 characters that cmd.exe takes.
if ($ExecutionContext.SessionState.LanguageMode -ne 'FullLanguage') {
  "It is in the mode $($ExecutionContext.SessionState.LanguageMode)."
  exit 1
}
try {
  $stdin = [Console]::OpenStandardInput()
  if ($PSVersionTable.PSEdition -ne 'Core') {
    # PowerShell 7 takes over the pipes, if it is installed. The path is not searched, because other users may be
    # able to put a pwsh.exe into one of its folders.
    $pwsh = [IO.Path]::GetFullPath("$env:ProgramFiles/PowerShell/7/pwsh.exe")
    if ($env:ProgramFiles -and [IO.File]::Exists($pwsh)) {
      $start = [Diagnostics.ProcessStartInfo]::new($pwsh)
      $start.Arguments = '-NoLogo -NoProfile -NonInteractive -EncodedCommand ' + [Environment]::GetCommandLineArgs()[-1]
      $start.UseShellExecute = $false
      # Users' commands still get this PowerShell and its modules (see launch.ps1).
      $start.EnvironmentVariables['TSSH_PSHOME'] = $PSHOME
      $start.EnvironmentVariables['TSSH_PSMODULEPATH'] = $env:PSModulePath
      $successor = try { [Diagnostics.Process]::Start($start) } catch {}
      if ($successor) {
        $successor.WaitForExit()
        exit $successor.ExitCode
      }
    }
    # OpenSSH's pipes are overlapped, and .NET Framework's console stream can block for good when it finds such a
    # pipe empty. An asynchronous FileStream on the same handle does not. Taking the handle from the stream's field
    # saves compiling a call of GetStdHandle at each login.
    $field = $stdin.GetType().GetField('_handle', [Reflection.BindingFlags]'Instance, NonPublic')
    try { $stdin = [IO.FileStream]::new($field.GetValue([Console]::OpenStandardInput()), [IO.FileAccess]::Read, 1, $true) }
    catch [ArgumentException] {
      # The pipe is not overlapped, as with other SSH servers, so the console stream is right for it.
    }
  }
  $requests = [IO.StreamReader]::new($stdin, [Text.Encoding]::ASCII, $false, 65536)
  . ([ScriptBlock]::Create([Text.Encoding]::UTF8.GetString([Convert]::FromBase64String($requests.ReadLine()))))
} catch {
  [Console]::Error.WriteLine($_.Exception.Message)
  exit 1
}
