"""The private MySQL that a server runs when it is given no database URL."""

from agentteam.local_mysql.install import install_mysql, install_mysql_client
from agentteam.local_mysql.mysqld import Mysqld
from agentteam.local_mysql.private import private_mysql

__all__ = ["Mysqld", "install_mysql", "install_mysql_client", "private_mysql"]
