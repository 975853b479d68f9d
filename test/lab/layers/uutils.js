// `debian13` as Ubuntu now comes: uutils, sudo-rs, needrestart and a socket-activated sshd.
export default { parent: 'debian13', packages: ['rust-coreutils', 'sudo-rs', 'needrestart'] };
