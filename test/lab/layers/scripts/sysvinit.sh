#!/bin/sh
# A container has no terminals, and no hardware or file systems to set up.
sed -i '/getty/d' /etc/inittab
rm -f /etc/rcS.d/S*
