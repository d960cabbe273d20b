apiVersion: allocsim/v1
kind: Forecast
metadata:
  name: forecast.csv
csv: |
  time,players
  2027-01-15 18:00,1000
  2027-01-15 20:00,4000
