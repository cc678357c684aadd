; Installs the bundle for one user, with no administrator. packages.py defines the values in capitals.

Unicode true
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma

Name "Sendoff"
OutFile "${OUTPUT}"
; There is no page to choose it, so removing it cannot take anything else along.
InstallDir "$LOCALAPPDATA\Programs\Sendoff"

!define APP "$INSTDIR\sendoff-app.exe"
!define LINKS "Software\Classes\sendoff"
!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\Sendoff"
!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "${APP}"

!include MUI2.nsh
!insertmacro MUI_PAGE_LICENSE "${LICENCE}"
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

Section
    RMDir /r "$INSTDIR\_internal" ; an earlier version's modules would be imported
    SetOutPath "$INSTDIR"
    File /r "${BUNDLE}\*"
    WriteUninstaller "$INSTDIR\uninstall.exe"
    CreateShortcut "$SMPROGRAMS\Sendoff.lnk" "${APP}"

    ; After the two dashes, nothing in a link can be taken for a flag.
    WriteRegStr HKCU "${LINKS}" "" "URL:Sendoff link"
    WriteRegStr HKCU "${LINKS}" "URL Protocol" ""
    WriteRegStr HKCU "${LINKS}\DefaultIcon" "" '"${APP}",0'
    WriteRegStr HKCU "${LINKS}\shell\open\command" "" '"${APP}" open -- "%1"'

    WriteRegStr HKCU "${LISTING}" "DisplayName" "Sendoff"
    WriteRegStr HKCU "${LISTING}" "DisplayVersion" "${VERSION}"
    WriteRegStr HKCU "${LISTING}" "DisplayIcon" "${APP}"
    WriteRegStr HKCU "${LISTING}" "UninstallString" '"$INSTDIR\uninstall.exe"'
    WriteRegDWORD HKCU "${LISTING}" "NoModify" 1
    WriteRegDWORD HKCU "${LISTING}" "NoRepair" 1
SectionEnd

Section Uninstall
    DeleteRegKey HKCU "${LINKS}"
    DeleteRegKey HKCU "${LISTING}"
    Delete "$SMPROGRAMS\Sendoff.lnk"
    RMDir /r "$INSTDIR\_internal"
    Delete "$INSTDIR\sendoff*.exe"
    Delete "$INSTDIR\uninstall.exe"
    RMDir "$INSTDIR"
SectionEnd
