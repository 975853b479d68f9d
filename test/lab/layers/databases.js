// PostgreSQL and MariaDB, which no host starts by itself, and Python and Ruby for their package managers.
export default {
  parent: 'debian',
  packages: ['postgresql', 'mariadb-server', 'python3-venv', 'ruby'],
};
