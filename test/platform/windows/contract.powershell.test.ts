import { platformContract } from '../contract.js';
import { startWindows } from './host.js';

platformContract(async () => ({
  platform: 'windows',
  host: await startWindows(),
  root: 'C:\\scratch',
  shell: 'powershell',
  commands: {
    talk: `$env:WORD; [Console]::In.ReadLine(); Split-Path -Leaf $PWD
      [Console]::Error.WriteLine('trouble'); exit 3`,
    exit: (code) => `exit ${code}`,
    hang: 'Start-Sleep 600',
    paused:
      "Add-Content count x; 'begun'; while (-not (Test-Path go)) { Start-Sleep -Milliseconds 100 }; 'ended'",
  },
}));
