-- The game calls `start_wave`, and gives this script `spawn`.
function start_wave(number)
  for _ = 1, number do
    spawn("slime", 10 * number)
  end
  if number % 3 == 0 then
    print("lua: the dragon is monster " .. spawn("dragon", 500))
  end
  return number * 100
end
