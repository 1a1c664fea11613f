#!/usr/bin/env bash
# Carries out the request that `dicebox card` left on the boot partition, by calling an installer.
#
# The request is deleted only once there is an outcome, so after a power cut the next boot starts
# again. pi_app/card/__init__.py describes the files.
set -euo pipefail

SETUP=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
ERROR=$(dirname "$SETUP")/dicebox-error.txt
LOG=/run/dicebox-setup.log
LED=/sys/class/leds/ACT

# Usage: blink MILLISECONDS
blink() {
    [[ -d $LED ]] && echo timer > "$LED/trigger" &&
        echo "$1" > "$LED/delay_on" && echo "$1" > "$LED/delay_off"
}

# The caller tests the result, which turns `set -e` off in here.
install_from_card() {
    local installer options
    if ! (cd "$SETUP" && sha256sum --check --quiet SHA256SUMS); then
        echo "The files on the card are damaged. Run dicebox card again, and eject the card safely."
        return 1
    fi
    read -r installer options < "$SETUP/request"
    bash "$SETUP/$installer" --wheels="$SETUP/wheels" ${options:+"$options"}
}

# On every boot cloud-init would put back the name that Imager gave, and rewrite /etc/hosts.
rename_host() {
    local hosts
    [[ $1 && $1 != "$(< /etc/hostname)" ]] || return 0
    echo 'preserve_hostname: true' > /etc/cloud/cloud.cfg.d/99-keep-hostname.cfg
    for hosts in /etc/hosts /etc/cloud/templates/hosts.debian.tmpl; do
        if [[ -e $hosts ]]; then echo "127.0.1.1 $1" >> "$hosts"; fi
    done
    echo "$1" | tee /etc/hostname > /proc/sys/kernel/hostname
    systemctl try-restart --no-block avahi-daemon.service 2> /dev/null || true
    systemctl try-restart dicebox.service 2> /dev/null || true
}

succeed() {
    if [[ -e $SETUP/first-install ]]; then rename_host "$(< "$SETUP/first-install")"; fi
    sync
    rm -f "$SETUP/request" "$SETUP/first-install" "$ERROR"
    sync
    if [[ -e /run/dicebox-needs-reboot ]]; then systemctl reboot; fi
}

fail() {
    local outcome="dicebox could not be installed. The Pi tries again each time it is switched on."
    if [[ ! -e $SETUP/first-install ]]; then
        # Trying again at every start would only interrupt the version that works.
        outcome="dicebox could not be upgraded. To try again, run dicebox card again."
        rm "$SETUP/request"
    fi
    printf '%s\n\nThe reason:\n\n%s\n' "$outcome" "$(tail --lines 40 "$LOG")" > "$ERROR"
    sync
}

# The green LED flickers during the install, blinks slowly after a failure, and is steady after.
if [[ -e $SETUP/first-install ]]; then blink 80 || true; fi
if install_from_card 2>&1 | tee "$LOG"; then
    if [[ -d $LED ]]; then echo default-on > "$LED/trigger" || true; fi
    succeed
else
    fail
    systemctl is-active --quiet dicebox.service || blink 1000 || true
    exit 1
fi
