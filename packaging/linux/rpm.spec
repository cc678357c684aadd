# The bundle is finished as it is: nothing in it is to be stripped, compiled or offered to other packages.
%global __os_install_post %{nil}
%global debug_package %{nil}
%global _build_id_links none
%global _binary_payload w12T0.zstdio

Name: sendoff
Version: $version
Release: 1
Summary: $summary
License: MIT AND LGPL-3.0-only AND LicenseRef-Third-Party-Notices
AutoReqProv: no
Requires: glibc >= $glibc
Requires: ca-certificates $requires
Recommends: git xdg-utils

%description
A workspace is a folder of plain files, which the app, the command line and
agents share. There is no account and no telemetry.

%install
mkdir -p "%{buildroot}"
cp -a "$tree/." "%{buildroot}"

%preun -f "$prerm"

%files
/opt/sendoff
/usr/bin/sendoff
/usr/share/applications/sendoff.desktop
/usr/share/bash-completion/completions/sendoff
/usr/share/fish/vendor_completions.d/sendoff.fish
/usr/share/icons/hicolor/*/apps/sendoff.png
/usr/share/zsh/site-functions/_sendoff
%license /usr/share/doc/sendoff
