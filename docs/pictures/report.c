#include <stdio.h>

int main(void)
{
    int total = 0;
    for (int day = 1; day <= 7; day++)
        total += day * day;
    printf("%s items\n", total);
}
