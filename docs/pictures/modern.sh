#!/bin/bash
# Prints what the gallery shows of icons, scripts and inline images.
export LC_ALL=C.UTF-8
printf '\e[30;44m \uf07c ttyreel \e[34;42m\ue0b0\e[30m \ue0a0 main \uf00c \e[32;49m\ue0b0\e[m plot\n\n'
printf '%s\n\n' 'Hello, مرحبا بالعالم, שלום עולם, नमस्ते दुनिया' 'if (a != b && c >= d) items |> map(x => x->next)'
gnuplot <<END
set term sixelgd truecolor size 560,180 background '#16181d'; unset key; unset tics; unset border
set margins 0,0,0.3,0.3; set samples 400
plot for [i=1:5] sin(x * i / 2) / i linewidth 2 linecolor rgb hsv2rgb(i / 6.0, 0.55, 0.95)
END
