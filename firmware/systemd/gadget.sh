#!/bin/sh
# Makes this Pi a USB serial device: /dev/ttyGS0 here, and /dev/serial/by-id/*dicebox* on the box.
# Usage: gadget.sh [SYSFS [SECONDS]]
set -eu

sys=${1:-/sys}
gadget=$sys/kernel/config/usb_gadget/dicebox
seconds=${2:-30}

# The controller appears some time after its driver is loaded.
while
    controller=$(find "$sys/class/udc" -mindepth 1 -maxdepth 1 -printf '%f\n' 2> /dev/null | head -n 1)
    [ -z "$controller" ]
do
    if [ "$seconds" -le 0 ]; then
        echo "gadget.sh: no USB port can act as a device. Is dtoverlay=dwc2 in config.txt?" >&2
        exit 1
    fi
    seconds=$((seconds - 1))
    sleep 1
done

mkdir -p "$gadget"
cd "$gadget"
if grep -qs . UDC; then exit 0; fi # it is up already

# The ids of the kernel's own serial gadget, which every Linux gives to cdc_acm.
echo 0x0525 > idVendor
echo 0xa4a7 > idProduct
mkdir -p strings/0x409 configs/c.1/strings/0x409 functions/acm.tower
echo dicebox > strings/0x409/manufacturer
echo 'dicebox tower' > strings/0x409/product
serial=$sys/firmware/devicetree/base/serial-number
if [ -r "$serial" ]; then tr -d '\0' < "$serial" > strings/0x409/serialnumber; fi
echo 'serial link to the box' > configs/c.1/strings/0x409/configuration
echo 500 > configs/c.1/MaxPower
[ -e configs/c.1/acm.tower ] || ln -s "$gadget/functions/acm.tower" configs/c.1/
echo "$controller" > UDC
