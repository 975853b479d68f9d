# Reads scripts from standard input, as a JSON object of names and texts. Prints a line "NAME:LINE USE" for each thing
# that they need of PowerShell and .NET, except in the branch of an `if ($t.isCore)` or `if ($PSStyle)`.
# USE is one of:
#   syntax KIND         a kind of syntax node, an operator, an escape or a parse error. These count in every branch
#   variable NAME       an automatic variable
#   command NAME        a command that no script defines, and "command NAME -PARAMETER"
#   type NAME
#   static TYPE::NAME   followed by /COUNT for a call with that many arguments
#   member NAME         the same, of an object. Names in lower case are keys of tables, and are left out
using namespace System.Management.Automation.Language

$scripts = [Console]::In.ReadToEnd() | ConvertFrom-Json -AsHashtable
$parsed = foreach ($name in $scripts.Keys) {
  $tokens = $errors = $null
  $tree = [Parser]::ParseInput($scripts[$name], [ref]$tokens, [ref]$errors)
  foreach ($each in $errors) { "${name}:$($each.Extent.StartLineNumber) syntax $($each.ErrorId)" | Write-Host }
  @{ name = $name; nodes = $tree.FindAll({ $true }, $true) }
}
$defined = $parsed.nodes.Where({ $_ -is [FunctionDefinitionAst] }).Name

function Get-Syntax($node) {
  $node.GetType().Name -replace 'Ast$'
  if ($node.Operator -and $node -isnot [ChainableAst]) { $node.Operator }
  if ($node.TokenKind) { $node.TokenKind }
  if ($node.NullConditional) { '?.' }
  if ($node.Background) { '&' }
  if ($node.GenericTypeArguments) { 'generic method' }
  if ($node -is [NamedBlockAst] -and $node.BlockKind -eq 'Clean') { 'clean' }
  if ("$($node.StringConstantType)" -like 'Double*' -and $node.Extent.Text -cmatch '`[eu]') { $Matches[0] }
  if ($node.GetType() -eq [ConstantExpressionAst] -and $node.Extent.Text -notmatch '^-?(0x[\da-f]+|[\d.]+)([kmg]b)?$') {
    "number $node"
  }
}

function Get-Use($node) {
  if ($node -is [TypeExpressionAst] -or $node -is [TypeConstraintAst]) { return "type $($node.TypeName)" }
  if ($node -is [VariableExpressionAst]) {
    if ($node.VariablePath.UserPath -cmatch '^([A-Z]\w*|input)$') { "variable $($node.VariablePath)" }
  } elseif ($node -is [MemberExpressionAst]) {
    $member = "$($node.Member)$(if ($node -is [InvokeMemberExpressionAst]) { "/$($node.Arguments.Count)" })"
    if ($node.Expression -is [TypeExpressionAst] -and $node.Static) { "static $($node.Expression.TypeName)::$member" }
    elseif (-not $node.Static -and $member -cmatch '^[A-Z]|/') { "member $member" }
  } elseif ($node -is [CommandAst] -and ($command = $node.GetCommandName()) -and $command -notin $defined) {
    "command $command"
    foreach ($each in $node.CommandElements) { if ($each -is [CommandParameterAst]) { "command $command $each" } }
  }
}

foreach ($script in $parsed) {
  $coreOnly = $null
  foreach ($node in $script.nodes) {
    if ($node -is [IfStatementAst] -and "$($node.Clauses[0].Item1)" -in '$t.isCore', '$PSStyle') {
      $coreOnly = $node.Clauses[0].Item2.Extent
    }
    $at = $node.Extent
    $where = "$($script.name):$($at.StartLineNumber)"
    foreach ($kind in Get-Syntax $node) { "$where syntax $kind" }
    if ($at.StartOffset -ge $coreOnly.StartOffset -and $at.EndOffset -le $coreOnly.EndOffset) { continue }
    foreach ($use in Get-Use $node) { "$where $use" }
  }
}
