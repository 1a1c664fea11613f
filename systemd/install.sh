#!/usr/bin/env bash
# Installs dicebox on Raspberry Pi OS, or upgrades it. docs/install.md lists what it changes.
#
# Each version is built in a folder of its own while the old one runs. One link says which is
# current, so going back is the same step as going forward.
set -euo pipefail

HERE=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
CHECKOUT=$(dirname "$HERE")
# shellcheck source=systemd/common.sh
source "$HERE/common.sh"

RELEASES=/opt/dicebox/releases
CURRENT=/opt/dicebox/current
TRIAL=/opt/dicebox/trial # while a version is on trial: the old release, then each state folder
STATE=/var/lib/dicebox
CONFIG=$BOOT/dicebox.toml
UNIT=/etc/systemd/system/dicebox.service
TOWER_UNIT=/etc/systemd/system/dicebox-tower.service
HELPERS=(dicebox-report.timer dicebox-wifi.service)
TRIAL_S=20 # longer than WatchdogSec, so a version that freezes is caught too

# lgpio and spidev have no wheels that work, so they come from apt.
PACKAGES=(python3-venv python3-lgpio python3-spidev dbus polkitd)

# Where each file of the checkout goes.
declare -A FILES=(
    [$UNIT]=systemd/dicebox.service
    [/etc/systemd/system/dicebox-hotspot.service]=systemd/dicebox-hotspot.service
    [/etc/systemd/system/dicebox-report.service]=systemd/dicebox-report.service
    [/etc/systemd/system/dicebox-report.timer]=systemd/dicebox-report.timer
    [/etc/systemd/system/dicebox-wifi.service]=systemd/dicebox-wifi.service
    [/etc/NetworkManager/conf.d/dicebox.conf]=systemd/wifi.conf
    [/etc/udev/rules.d/70-dicebox.rules]=systemd/udev.rules
    [/etc/polkit-1/rules.d/50-dicebox.rules]=systemd/polkit.rules
    [/etc/modules-load.d/dicebox.conf]=systemd/modules.conf
    [/etc/sysusers.d/dicebox.conf]=systemd/sysusers.conf
)

uninstall=false tower=false
old='' new='' switched=false folders=()

usage() {
    cat << END
Usage: sudo systemd/install.sh [OPTION]...
Installs dicebox as a service. Run it again to upgrade: the configuration and the games are kept.

  --dry-run     print what would be done, and change nothing (needs no sudo)
  --tower       also run the dice tower, from a camera on this Pi; upgrades remember this
  --wheels=DIR  take dicebox and its libraries from that folder, and use no network
  --uninstall   remove everything but the configuration and the games
END
}

read_options() {
    for option; do
        case $option in
            --dry-run) dry_run=true ;;
            --tower) tower=true ;;
            --wheels=?*) wheels=${option#*=} ;;
            --uninstall) uninstall=true ;;
            -h | --help) usage && exit ;;
            *) die "there is no option $option"$'\n'"$(usage)" ;;
        esac
    done
}

check_machine() {
    check_system
    [[ ! -d /opt/dicebox-tower ]] ||
        die "this Pi is a tower. To make it a box, first run: sudo firmware/install.sh --uninstall"
}

build_release() {
    local file extra=''
    new=$RELEASES/$(date +%Y%m%d-%H%M%S)-$$
    if $tower; then
        extra='[tower]'
        FILES[$TOWER_UNIT]=firmware/systemd/dicebox-tower.service
    fi
    remove_unfinished "$RELEASES" "$UNIT"
    build_environment "$new" "$CHECKOUT" "$extra" --system-site-packages
    run "$new/bin/python" -Ic 'import pi_app.cli.run, spidev'
    run install "$HERE"/{hotspot,home-wifi,report,common,boot-config}.sh "$new/"
    for file in "${!FILES[@]}"; do
        run install -D --mode 644 "$CHECKOUT/${FILES[$file]}" "$new$file"
    done
    run sync --file-system "$new"
}

# NetworkManager applies its new file only as it next connects, and a restart would drop SSH.
stop_wifi_power_saving() {
    local radio
    for radio in /sys/class/net/wl*; do
        if [[ -e $radio ]]; then run iw dev "${radio##*/}" set power_save off || true; fi
    done
    if systemctl is-active --quiet NetworkManager; then run nmcli general reload conf || true; fi
}

# Without --no-block, a first boot would wait here for a network.
start_helpers() {
    run systemctl enable --quiet "${HELPERS[@]}"
    run systemctl restart --no-block "${HELPERS[@]}"
}

add_user_and_configuration() {
    say "Setting up the user and the configuration"
    run systemd-sysusers "$HERE/sysusers.conf"
    # So that `dicebox doctor` can look at the parts without sudo.
    if [[ ${SUDO_USER:-root} != root ]]; then
        run usermod --append --groups "$PART_GROUPS" "$SUDO_USER"
    fi
    if [[ ! -e $CONFIG ]]; then write_file "$CONFIG" < "$HERE/dicebox.toml"; fi
}

# Callers test the result, which turns `set -e` off in here: hence each &&.
start_release() {
    run cp --recursive "$1/etc" / &&
        run ln --symbolic --force --no-dereference "$1" "$CURRENT" &&
        run ln --symbolic --force "$CURRENT/bin/dicebox" /usr/local/bin/ &&
        { run systemctl restart systemd-modules-load.service || true; } &&
        run udevadm control --reload &&
        run udevadm trigger --settle --subsystem-match={gpio,i2c-dev,spidev} &&
        run systemctl enable --quiet --no-reload dicebox.service &&
        run systemctl daemon-reload &&
        run sync &&
        run systemctl restart dicebox.service &&
        if [[ -e $1$TOWER_UNIT ]] || { $dry_run && $tower; }; then start_tower; else remove_tower; fi
}

start_tower() {
    run ln --symbolic --force "$CURRENT/bin/dicebox-tower" /usr/local/bin/ &&
        run systemctl enable --quiet dicebox-tower.service &&
        run systemctl restart dicebox-tower.service
}

remove_tower() {
    [[ -e $TOWER_UNIT ]] || return 0
    run systemctl disable --quiet --now dicebox-tower.service &&
        run rm -f "$TOWER_UNIT" /usr/local/bin/dicebox-tower
}

stays_up() {
    local started
    if $dry_run || [[ ! $old ]]; then return; fi
    echo "Watching it for $TRIAL_S seconds"
    started=$(systemctl show --property InvocationID dicebox.service)
    sleep "$TRIAL_S"
    systemctl is-active --quiet dicebox.service &&
        [[ $(systemctl show --property InvocationID dicebox.service) == "$started" ]]
}

# The configuration's, and those of the settings that the box falls back on.
state_folders() {
    as_service "$new/bin/python" -I - << 'END'
from pi_app.cli.options import INSTALLED_STATE, box_state, config_path
from pi_app.config.file import choices

settings, _ = choices(config_path(None), INSTALLED_STATE)
print(*{box_state(None, each.config).resolve() for each in settings}, sep="\n")
END
}

# Usage: journal_copy STEP [ARGUMENT]
# On standard input, since the service's user may not be able to read the checkout.
journal_copy() {
    local folder
    for folder in "${folders[@]}"; do
        as_service bash -s "$1" "$folder" "${@:2}" < "$HERE/journal-copy.sh" || return
    done
}

begin_trial() {
    local found
    if $dry_run; then echo "would stop dicebox, and keep a copy of the journal" && return; fi
    found=$(state_folders)
    mapfile -t folders <<< "$found"
    switched=true
    systemctl stop dicebox.service
    journal_copy keep
    printf '%s\n' "$old" "${folders[@]}" | write_file "$TRIAL"
}

end_trial() {
    run rm -f "$TRIAL" && run sync && run journal_copy drop
}

# For a trial that a power cut left undecided.
settle_trial() {
    mapfile -t -s 1 folders < "$TRIAL"
    old=$(head -1 "$TRIAL")
    if [[ -d $CURRENT ]] && run systemctl start dicebox.service && stays_up; then
        old=$(readlink "$CURRENT")
    else
        say "Going back to the version before the last upgrade"
        restore_old || [[ $old == "$(readlink "$CURRENT")" ]] || die "that version is not in place."
    fi
    end_trial
}

# Without the link, a boot after a power cut starts no version on half a journal.
restore_old() {
    if [[ -e $TRIAL ]]; then
        run systemctl stop dicebox.service && run rm -f "$CURRENT" && run sync &&
            run journal_copy go_back "$old/bin/dicebox" || return
    fi
    start_release "$old"
}

remove_other_releases() {
    run find "$RELEASES" -mindepth 1 -maxdepth 1 ! -path "$1" -exec rm -rf {} +
}

switch_release() {
    local since=@$EPOCHSECONDS
    say "Starting it"
    if [[ $old ]]; then begin_trial; fi
    switched=true
    if ! { start_release "$new" && stays_up; }; then
        journalctl --unit dicebox.service --since "$since" --lines 20 --no-pager --output cat >&2
        die "the new version does not run."
    fi
    trap - EXIT
    end_trial
    remove_other_releases "$new"
}

# For any way out before the new version has proved itself: an error, Ctrl-C or a lost SSH link.
go_back() {
    local outcome="Nothing was started. Mend the fault above, and run this again."
    set +e
    trap '' HUP INT PIPE TERM
    if [[ $old ]]; then
        outcome="The upgrade failed, and the old version is still in place."
        if $switched && ! restore_old; then
            outcome+=" It does not start either. Run: dicebox doctor"
        fi
    elif $switched; then
        outcome="dicebox is installed but does not start. Run: dicebox doctor"
    fi
    if [[ $old == "$(readlink "$CURRENT")" ]]; then end_trial; fi
    if [[ -d $RELEASES && ! -e $TRIAL ]]; then remove_other_releases "$(readlink "$CURRENT")"; fi
    die "$outcome"
}

install_dicebox() {
    local pins=$'dtparam=i2c_arm=on\ndtparam=spi=on' # for a dry run with no dicebox to ask
    if [[ -d $CURRENT ]]; then old=$(readlink "$CURRENT"); fi
    if [[ -e $TRIAL ]]; then settle_trial; fi
    if [[ $old && -e $old$TOWER_UNIT ]]; then tower=true; fi
    trap go_back EXIT
    install_packages "${PACKAGES[@]}"
    build_release
    add_user_and_configuration
    switch_release
    stop_wifi_power_saving
    start_helpers
    if [[ -d $CURRENT && -e $CONFIG ]]; then pins=$(boot_pins "$CURRENT/bin/python" "$CONFIG"); fi
    edit_boot_config "$(boot_settings "$pins")"
    $dry_run && return
    say "dicebox is running. Its settings are in $CONFIG"
    if [[ -e $NEEDS_REBOOT ]]; then echo "To turn on the displays' buses, run: sudo reboot"; fi
}

uninstall_dicebox() {
    local unit
    say "Removing dicebox"
    remove_tower
    for unit in dicebox.service dicebox-report.service "${HELPERS[@]}"; do
        if [[ -e /etc/systemd/system/$unit ]]; then run systemctl disable --quiet --now "$unit"; fi
    done
    if systemctl is-active --quiet dicebox-hotspot; then run systemctl stop dicebox-hotspot; fi
    run rm -rf "${!FILES[@]}" /usr/local/bin/dicebox /opt/dicebox /var/lib/dicebox-hotspot \
        "$REPORT" "$RADIO_OPTIONS"
    remove_card_setup
    run systemctl daemon-reload
    run udevadm control --reload
    # The user's number may be given to another; systemd hands the folder back on a reinstall.
    if [[ -d $STATE ]]; then run chown --recursive root:root "$STATE"; fi
    if getent passwd dicebox > /dev/null; then run userdel dicebox; fi
    edit_boot_config ''
    $dry_run || say "dicebox is removed. $CONFIG and the games in $STATE are kept."
}

read_options "$@"
umask 022
check_machine
if $uninstall; then uninstall_dicebox; else install_dicebox; fi
if $dry_run; then say "That was a dry run: nothing has changed."; fi
