#!/bin/sh
localedef -i de_DE -f UTF-8 de_DE.UTF-8
