#!/usr/bin/env bash
# Turns a Pi Zero 2 W with Raspberry Pi OS into the dice tower, or upgrades it. See docs/tower.md.
set -euo pipefail

HERE=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
CHECKOUT=$(dirname "$HERE")
# shellcheck source=systemd/common.sh
source "$CHECKOUT/systemd/common.sh"

HOME_DIR=/opt/dicebox-tower
UNITS=/etc/systemd/system

uninstall=false

usage() {
    cat << END
Usage: sudo firmware/install.sh [OPTION]...
Sets up the tower's own Pi. For a camera on the box itself, use systemd/install.sh --tower.

  --dry-run     print what would be done, and change nothing (needs no sudo, and no Pi)
  --wheels=DIR  take dicebox and its libraries from that folder, and use no network
  --uninstall   remove everything but the calibration
END
}

check_machine() {
    check_system
    [[ ! -e $UNITS/dicebox.service ]] ||
        die "this Pi is the box. For a tower on it, run: sudo systemd/install.sh --tower"
}

# The new version is built beside the old, which stays current if anything fails.
install_tower() {
    local new
    new=$HOME_DIR/releases/$(date +%Y%m%d-%H%M%S)-$$
    install_packages python3-venv rpicam-apps-lite
    remove_unfinished "$HOME_DIR/releases" gadget.sh
    build_environment "$new" "$CHECKOUT" '[tower]'
    run "$new/bin/python" -Ic 'from dicebox_tower.reader import Reader; Reader()'
    run install "$HERE/systemd/gadget.sh" "$new/"
    run sync --file-system "$new"

    run systemd-sysusers "$CHECKOUT/systemd/sysusers.conf"
    run install --mode 644 "$HERE"/systemd/*.service "$UNITS/"
    run install -D --mode 644 "$HERE/systemd/own-pi.conf" "$UNITS/dicebox-tower.service.d/own-pi.conf"
    run ln --symbolic --force --no-dereference "$new" "$HOME_DIR/current"
    run ln --symbolic --force "$HOME_DIR/current/bin/dicebox-tower" /usr/local/bin/
    run systemctl enable --quiet dicebox-tower.service
    edit_boot_config "$(< "$HERE/systemd/config.txt")"
    run find "$HOME_DIR/releases" -mindepth 1 -maxdepth 1 ! -path "$new" -exec rm -rf {} +
    run sync
    if $dry_run; then return; fi
    if [[ -e $NEEDS_REBOOT ]]; then
        echo "The tower is installed. Run: sudo reboot"
    else
        systemctl restart dicebox-tower.service
        echo "The tower is running."
    fi
}

uninstall_tower() {
    if [[ -e $UNITS/dicebox-tower.service ]]; then
        run systemctl disable --quiet --now dicebox-tower.service
    fi
    run rm -rf "$UNITS"/dicebox-tower{.service,.service.d,-gadget.service} \
        /usr/local/bin/dicebox-tower "$HOME_DIR"
    remove_card_setup
    run systemctl daemon-reload
    if getent passwd dicebox > /dev/null; then run userdel dicebox; fi
    edit_boot_config ''
    run sync
}

for option; do
    case $option in
        --dry-run) dry_run=true ;;
        --wheels=?*) wheels=${option#*=} ;;
        --uninstall) uninstall=true ;;
        -h | --help) usage && exit ;;
        *) die "there is no option $option"$'\n'"$(usage)" ;;
    esac
done
umask 022
$dry_run || check_machine
if $uninstall; then uninstall_tower; else install_tower; fi
