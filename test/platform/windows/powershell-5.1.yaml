# What the scripts may use, because Windows PowerShell 5.1 and .NET Framework 4.6.2 have it. Before you add to this
# list, find the thing in Microsoft's reference for those versions.

# The parser's names for kinds of syntax and for operators.
syntax: >-
  And ArrayExpression ArrayLiteral AssignmentStatement Band BinaryExpression Bor BreakStatement CatchClause
  Ceq Command CommandExpression CommandParameter ConstantExpression ContinueStatement ConvertExpression
  Divide DoUntilStatement DotDot Equals ExitStatement ExpandableStringExpression ForEachStatement
  ForStatement FunctionDefinition Hashtable Ieq IfStatement Ige Igt Iin Ile Ilt Imatch IndexExpression Ine
  Inotin Inotmatch InvokeMemberExpression Ireplace Is IsNot Isplit Join MemberExpression Minus MinusEquals
  Multiply NamedBlock Not Or Parameter ParenExpression Pipeline Plus PlusEquals PostfixMinusMinus
  PostfixPlusPlus Rem ReturnStatement ScriptBlock ScriptBlockExpression StatementBlock
  StringConstantExpression SubExpression ThrowStatement TryStatement TypeConstraint TypeExpression
  UnaryExpression VariableExpression WhileStatement

# $input is left out because it makes PowerShell read standard input itself. $PSStyle is $null under 5.1.
variables: >-
  ErrorActionPreference ExecutionContext LASTEXITCODE Matches OutputEncoding PID PSHOME PSStyle
  PSVersionTable ProgressPreference

commands:
  Add-Type: '-AssemblyName -MemberDefinition -Name -Namespace -PassThru'
  Out-Default: ''
  Sort-Object: ''

# Members of PowerShell's own objects, and those that it adds to files.
powershellMembers: 'Exception LanguageMode LinkType PSEdition SessionState Target'

# "::" marks a static member, and "/2" a call with two arguments.
types:
  ArgumentException: ''
  Array: '::Reverse/1 ::Sort/2 Length'
  BitConverter: '::ToInt32/2 ::ToString/1'
  'byte[]': '::new/1'
  char: ''
  'Collections.Generic.Queue[IO.DirectoryInfo]': '::new/0 Count Dequeue/0 Enqueue/1'
  'Collections.Generic.SortedSet[string]': '::new/1 Add/1 Count'
  Collections.Specialized.StringDictionary: 'Remove/1'
  ComponentModel.Win32Exception: '::new/1 NativeErrorCode'
  Console: '::Error ::InputEncoding ::OpenStandardInput/0 ::OpenStandardOutput/0 ::OutputEncoding'
  Convert: '::FromBase64String/1 ::ToBase64String/1'
  DateTime: '::UtcNow AddDays/1 Ticks'
  DateTimeOffset: '::FromUnixTimeSeconds/1 ::UtcNow ToUnixTimeSeconds/0 UtcDateTime'
  Delegate: '::CreateDelegate/3'
  Diagnostics.Process: >-
    ::GetProcessById/1 ::Start/1 ExitCode HasExited Id Kill/0 StandardError StandardInput StandardOutput
    WaitForExit/0 WaitForExit/1
  Diagnostics.ProcessStartInfo: >-
    ::new/0 ::new/1 ::new/2 Arguments EnvironmentVariables FileName RedirectStandardError
    RedirectStandardInput RedirectStandardOutput UseShellExecute WorkingDirectory
  Diagnostics.Stopwatch: '::StartNew/0 ElapsedMilliseconds'
  Enum: '::ToObject/2'
  Environment: >-
    ::CurrentDirectory ::Exit/1 ::GetCommandLineArgs/0 ::OSVersion ::ProcessorCount ::UserName
  Exception: 'GetBaseException/0 HResult Message'
  Guid: '::NewGuid/0 ToString/1'
  hashtable: ''
  int: ''
  'int[]': ''
  IntPtr: '::Size ::Zero'
  IO.BinaryReader: '::new/1 ReadBytes/1'
  IO.Directory: >-
    ::CreateDirectory/1 ::Delete/1 ::Exists/1 ::GetDirectories/1 ::GetFileSystemEntries/1
    ::GetFileSystemEntries/2 ::GetFiles/2 ::Move/2 ::SetLastAccessTimeUtc/2 ::SetLastWriteTimeUtc/2
  IO.DirectoryInfo: '::new/1 GetAccessControl/1 GetDirectories/0 GetFileSystemInfos/0 SetAccessControl/1'
  IO.File: >-
    ::AppendAllText/2 ::Delete/1 ::Exists/1 ::GetLastWriteTimeUtc/1 ::Move/2 ::Open/2 ::Open/4 ::Replace/4
    ::SetAttributes/2 ::WriteAllBytes/2 ::WriteAllText/2
  IO.FileAccess: '::Read'
  IO.FileAttributes: '::Archive'
  IO.FileInfo: '::new/1 GetAccessControl/1 Length SetAccessControl/1'
  IO.FileStream: '::new/4 ::new/5 Flush/1 Name'
  IO.FileSystemInfo: 'Attributes CreationTimeUtc FullName LastWriteTimeUtc get_Attributes/0'
  IO.IOException: ''
  IO.MemoryStream: '::new/0 ToArray/0'
  IO.Path: >-
    ::ChangeExtension/2 ::Combine/2 ::GetDirectoryName/1 ::GetFileName/1 ::GetFileNameWithoutExtension/1
    ::GetFullPath/1 ::GetPathRoot/1 ::GetTempPath/0 ::PathSeparator
  IO.Stream: >-
    ::Null CopyTo/1 CopyToAsync/1 Dispose/0 Length Position ReadAsync/3 SetLength/1 Write/3 WriteAsync/3
  IO.StreamReader: '::new/4 BaseStream ReadLine/0 ReadLineAsync/0'
  IO.StreamWriter: '::new/3 AutoFlush BaseStream Close/0'
  IO.TextWriter: '::Synchronized/1 Write/1 WriteLine/0 WriteLine/1'
  long: ''
  Math: '::Max/2 ::Min/2'
  Microsoft.VisualBasic.Devices.ComputerInfo: '::new/0 TotalPhysicalMemory'
  Microsoft.Win32.Registry: '::GetValue/3'
  Microsoft.Win32.RegistryKey: >-
    ::OpenBaseKey/2 CreateSubKey/1 DeleteValue/2 GetValue/3 GetValueKind/1 OpenSubKey/1 OpenSubKey/2
    SetValue/3
  Microsoft.Win32.RegistryValueKind: ''
  Net.Dns: '::GetHostName/0'
  Net.NetworkInformation.GatewayIPAddressInformation: 'Address'
  Net.NetworkInformation.IPAddressInformation: 'Address'
  Net.NetworkInformation.IPGlobalProperties: '::GetIPGlobalProperties/0 DomainName'
  Net.NetworkInformation.IPInterfaceProperties: 'GatewayAddresses UnicastAddresses'
  Net.NetworkInformation.NetworkInterface: >-
    ::GetAllNetworkInterfaces/0 GetIPProperties/0 Name OperationalStatus
  NullString: '::Value'
  object: 'GetType/0 ToString/0'
  'object[]': '::new/1'
  OperatingSystem: 'Platform Version'
  Reflection.BindingFlags: ''
  Reflection.FieldInfo: 'GetValue/1'
  ScriptBlock: '::Create/1'
  scriptblock: ''
  Security.AccessControl.AccessControlSections: ''
  Security.AccessControl.DirectorySecurity: '::new/0'
  Security.AccessControl.FileSecurity: '::new/0'
  Security.AccessControl.ObjectSecurity: >-
    AreAccessRulesProtected GetOwner/1 GetSecurityDescriptorSddlForm/1 SetSecurityDescriptorSddlForm/2
  Security.Cryptography.HashAlgorithm: 'ComputeHash/1'
  Security.Cryptography.SHA256: '::Create/0'
  Security.Principal.SecurityIdentifier: 'Value'
  Security.Principal.WindowsBuiltInRole: '::Administrator'
  Security.Principal.WindowsIdentity: '::GetCurrent/0 User'
  Security.Principal.WindowsPrincipal: '::new/1 IsInRole/1'
  ServiceProcess.ServiceController: >-
    ::new/1 Continue/0 DependentServices Refresh/0 ServiceName Start/0 StartType Status Stop/0
    get_ServiceHandle/0 get_StartType/0 get_Status/0
  ServiceProcess.ServiceStartMode: ''
  string: >-
    EndsWith/2 Replace/2 Split/1 StartsWith/2 Substring/1 Substring/2 ToLowerInvariant/0 Trim/0 Trim/1
    Trim/2 TrimEnd/1 TrimEnd/2
  'string[]': ''
  StringComparer: '::Ordinal'
  Text.Encoding: '::ASCII ::UTF8 GetBytes/1 GetString/1'
  Text.StringBuilder: '::new/0 ::new/1 Append/1 Length'
  Text.UTF8Encoding: '::new/1'
  Threading.Tasks.Task: '::WaitAny/2 IsCompleted Wait/1'
  'Threading.Tasks.Task[]': ''
  'Threading.Tasks.Task[int]': 'Result'
  Threading.Thread: '::Sleep/1'
  Threading.ThreadPool: '::SetMinThreads/2'
  Threading.Timer: '::new/4 Change/2'
  Threading.TimerCallback: ''
  Type: 'GetField/2 GetMethod/2'
  'type[]': ''
  Version: 'ToString/1'
